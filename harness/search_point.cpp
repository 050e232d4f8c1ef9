#include "harness/search_point.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "elastic/descriptions.hpp"
#include "elastic/offsets.hpp"
#include "harness/learning.hpp"
#include "harness/workload.hpp"
#include "sketchwarp/features.hpp"
#include "sketchwarp/search.hpp"

namespace sketchwarp::harness {
namespace {

/// With the numbers that it gives, each spelled one way.
std::string partial_text(const PartialMeasure& partial) {
    std::string text(partial.description().traits.name);
    for (const double value : partial.given) text += fmt::format(":{}", value);
    return text;
}

/// EDR has no default, so it gets the usual epsilon of data whose standard deviation is 1.
ElasticMeasure with_usual_numbers(std::string_view text) {
    PartialMeasure partial(text);
    for (const RuleParameter& parameter : partial.description().parameters.subspan(partial.given.size()))
        partial.given.push_back(parameter.usual.value_or(0.25));
    return ElasticMeasure::parse(partial_text(partial));
}

Key measure_key() {
    const auto check = [](const std::string& text) {
        const std::optional<std::string> learned = measure_to_learn(text);
        return learned ? partial_text(PartialMeasure(*learned)) + ":learned" : ElasticMeasure::parse(text).text();
    };
    Key key{.name = "measure", .label = "Measure", .check = check, .same_as_unset = ElasticMeasure().text()};
    for (const std::string_view name : ElasticMeasure::names()) key.choices.push_back(with_usual_numbers(name).text());
    return key;
}

Key steps_key() {
    Key key{.name = "steps", .label = "Steps", .same_as_unset = std::string(name_of(Steps::symmetric1))};
    for (int steps = 0; steps <= static_cast<int>(Steps::symmetricP2); ++steps)
        key.choices.emplace_back(name_of(static_cast<Steps>(steps)));
    return key;
}

Key weights_key() {
    const auto check = [](const std::string& text) {
        std::string spelled;
        for (const std::string& weight : split(text, ", "))
            spelled.append(spelled.empty() ? "" : ",").append(number_between(0, 1e300)(weight));
        return spelled;
    };
    return {.name = "weights", .label = "Weights", .check = check, .fit = Key::Fit::none, .takes_names = true};
}

/// The features decide how many channels there are, so they are applied to one reference.
void require_weight_for_each_channel(const Point& point, const Options& options, Context& context) {
    const std::size_t first = 0;
    const Dataset sample =
        Features::parse(point.text("features")).apply(load_workload(point, context).references.select({&first, 1}));
    if (options.weights.size() != sample.dimensions())
        fail("there are {} weights, but the series have {} channels", options.weights.size(), sample.dimensions());
}

/// WDTW limits its g by the length, which the features may change.
void require_no_underflow(const Point& point, const Options& options, Context& context) {
    const DatasetPair& data = load_workload(point, context);
    const Features features = Features::parse(point.text("features"));
    Offsets offsets(Recurrence::of(Distance::of(options), 1));
    offsets.of(std::max(longest_in(features.apply(data.references)), longest_in(features.apply(data.queries))));
}

Key window_key() {
    return {
        .name = "window",
        .label = "Window radius (points)",
        .fallback = "none",
        .check =
            [](const std::string& text) {
                return lower_case(text) == "learned" ? "learned" : Window::parse(text).text();
            },
        .refusal_of_floats = "a number with a point is ambiguous: give a whole radius, as 4, or a share, as \"10%\""};
}

/// The nearest reference first is the best order for the queue and for abandoning; the farthest first is the worst.
Dataset in_order(const DatasetPair& data, Options options, bool farthest_first) {
    options.expected_k = data.references.size();
    std::vector<std::size_t> indices;
    for (const Neighbour& neighbour : Index(data.references, options).search(data.queries[0], data.references.size()))
        indices.push_back(neighbour.index);
    if (farthest_first) std::ranges::reverse(indices);
    return data.references.select(indices);
}

}  // namespace

std::size_t longest_in(const Dataset& data) {
    std::size_t longest = 0;
    for (std::size_t i = 0; i < data.size(); ++i) longest = std::max(longest, data.length(i));
    return longest;
}

std::vector<Key> search_point_keys() {
    std::vector<Key> keys = workload_keys();
    keys.insert(
        keys.end(),
        {measure_key(),
         {.name = "cost", .label = "Cost", .choices = {"mean-abs", "squared", "euclidean"}},
         window_key(),
         steps_key(),
         {.name = "normalised", .label = "Normalised", .choices = {"false", "true"}, .same_as_unset = "false"},
         {.name = "independent", .label = "Independent", .choices = {"false", "true"}, .same_as_unset = "false"},
         weights_key(),
         {.name = "order", .label = "Order", .fallback = "given", .choices = {"given", "best", "worst"}},
         {"k", "Number of neighbours k", "1", whole_number(1, 10'000'000)}});
    return keys;
}

void settle_search(Point& point, Context& context) {
    // An order is best or worst for one query only.
    if (point.text("order") != "given") point.set("query_count", 1);
    settle_workload(point, context);
    if (point.count("k") > point.count("N")) fail("k = {} is more than N = {}", point.text("k"), point.text("N"));
    const Options options = options_of(point);
    if (!Distance::of(options).weights.empty()) require_weight_for_each_channel(point, options, context);
    if (options.measure.name() == "wdtw" && !measure_to_learn(point.text("measure")))
        require_no_underflow(point, options, context);
}

Options options_of(const Point& point) {
    Options options{.threads = point.count("threads"),
                    .normalised = point.text("normalised") == "true",
                    .independent = point.text("independent") == "true",
                    .expected_k = point.count("k")};
    if (const std::string& text = point.text("measure"); !text.empty())
        options.measure = with_usual_numbers(measure_to_learn(text).value_or(text));
    if (point.has("cost")) options.cost = parse_cost(point.text("cost"));
    if (point.text("window") != "learned") options.window = Window::parse(point.text("window"));
    if (point.has("steps")) options.steps = parse_steps(point.text("steps"));
    for (const std::string& weight : split(point.text("weights"), ","))
        options.weights.push_back(parse_double(weight).value_or(NAN));
    return options;
}

SearchedData searched_data(const Point& point, Measurement& measurement) {
    const DatasetPair* data = &load_workload(point, measurement.context);
    Names key = workload_identity(point);
    if (const Features features = Features::parse(point.text("features")); !features.is_raw()) {
        const auto apply = [&] { return DatasetPair{features.apply(data->references), features.apply(data->queries)}; };
        measurement.measures.set("features_seconds", measurement.time(apply));
        data = &measurement.context.remember("features", key, apply);
    }

    Options options = options_of(point);
    options.cost = Distance::of(options, data->references.kind()).cost;
    learn(point, data->references, options, measurement);
    measurement.measures.set("point_cost", name_of(*options.cost));

    key.insert(key.end(), {Distance::of(options).text(), options.window.text(), point.text("order")});
    if (point.text("order") != "given") {
        data = &measurement.context.remember("order", key, [&] {
            return DatasetPair{in_order(*data, options, point.text("order") == "worst"), data->queries};
        });
    }
    key.push_back(point.text("k"));
    return {*data, options, key};
}

}  // namespace sketchwarp::harness
