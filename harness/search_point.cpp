#include "harness/search_point.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "harness/learned_window.hpp"
#include "harness/workload.hpp"
#include "sketchwarp/features.hpp"
#include "sketchwarp/search.hpp"

namespace sketchwarp::harness {
namespace {

Key measure_key() {
    Key key{.name = "measure",
            .label = "Measure",
            .check = [](const std::string& text) { return ElasticMeasure::parse(text).text(); },
            .same_as_unset = ElasticMeasure().text()};
    for (const std::string_view name : ElasticMeasure::names()) key.choices.push_back(ElasticMeasure::usage(name));
    return key;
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

std::vector<Key> search_point_keys() {
    std::vector<Key> keys = workload_keys();
    keys.insert(keys.end(),
                {measure_key(),
                 {.name = "cost", .label = "Cost", .choices = {"mean-abs", "squared", "euclidean"}},
                 window_key(),
                 {.name = "order", .label = "Order", .fallback = "given", .choices = {"given", "best", "worst"}},
                 {"k", "Number of neighbours k", "1", whole_number(1, 10'000'000)}});
    return keys;
}

void settle_search(Point& point, Context& context) {
    // An order is best or worst for one query only.
    if (point.text("order") != "given") point.set("query_count", 1);
    settle_workload(point, context);
    if (point.count("k") > point.count("N")) fail("k = {} is more than N = {}", point.text("k"), point.text("N"));
}

ElasticMeasure measure_of(const Point& point) {
    return point.has("measure") ? ElasticMeasure::parse(point.text("measure")) : ElasticMeasure();
}

SearchedData searched_data(const Point& point, Measurement& measurement) {
    const DatasetPair* data = &load_workload(point, measurement.context);
    Names key = workload_identity(point);
    if (const Features features = Features::parse(point.text("features")); !features.is_raw()) {
        const auto apply = [&] { return DatasetPair{features.apply(data->references), features.apply(data->queries)}; };
        measurement.measures.set("features_seconds", measurement.time(apply));
        data = &measurement.context.remember("features", key, apply);
    }

    Options options{.threads = point.count("threads"), .measure = measure_of(point), .expected_k = point.count("k")};
    if (point.has("cost")) options.cost = parse_cost(point.text("cost"));
    options.cost = Distance::of(options, data->references.kind()).cost;
    options.window = point.text("window") == "learned" ? learn_window(point, data->references, options, measurement)
                                                       : Window::parse(point.text("window"));
    measurement.measures.set("point_cost", name_of(*options.cost));

    key.insert(key.end(), {point.text("measure"), point.text("cost"), options.window.text(), point.text("order")});
    if (point.text("order") != "given") {
        data = &measurement.context.remember("order", key, [&] {
            return DatasetPair{in_order(*data, options, point.text("order") == "worst"), data->queries};
        });
    }
    key.push_back(point.text("k"));
    return {*data, options, key};
}

}  // namespace sketchwarp::harness
