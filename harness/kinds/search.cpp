// k-nearest-neighbour search by DTW: its time, its work and, where the data have labels, its errors.
#include "harness/kinds/search.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "elastic/band.hpp"
#include "harness/learned_window.hpp"
#include "harness/oracle.hpp"
#include "harness/workload.hpp"
#include "plots/search_figures.hpp"
#include "search/arguments.hpp"
#include "sketchwarp/features.hpp"
#include "sketchwarp/vote.hpp"

namespace sketchwarp::harness {
namespace search_kind {
namespace {

using Kernels = std::vector<const Kernel*>;

const Kernel& kernel_of(const Point& point, const Kernels& known) {
    return **std::ranges::find(known, point.text("kernel"), &Kernel::name);
}

Options options_of(const Point& point) {
    Options options{.window = point.text("window") == "learned" ? Window() : Window::parse(point.text("window")),
                    .isa = parse_isa(point.text("isa")),
                    .threads = point.count("threads"),
                    .expected_k = point.count("k")};
    if (point.has("measure")) options.measure = ElasticMeasure::parse(point.text("measure"));
    if (point.has("cost")) options.cost = parse_cost(point.text("cost"));
    return options;
}

/// The nearest reference first is the best order for the queue and for abandoning; the farthest first is the worst.
Dataset in_order(const DatasetPair& data, const Point& point) {
    Options options = options_of(point);
    options.isa.reset();
    options.expected_k = data.references.size();
    std::vector<std::size_t> indices;
    for (const Neighbour& neighbour : Index(data.references, options).search(data.queries[0], data.references.size()))
        indices.push_back(neighbour.index);
    if (point.text("order") == "worst") std::ranges::reverse(indices);
    return data.references.select(indices);
}

/// What the point searches, with a key that is equal for points with the same answers. A window that is to be
/// learned is replaced in the point by the one that was chosen.
std::pair<const DatasetPair*, Names> searched_data(Point& point, Measurement& measurement) {
    const DatasetPair* data = &load_workload(point, measurement.context);
    Names key = workload_identity(point);
    if (const Features features = Features::parse(point.text("features")); !features.is_raw()) {
        const auto apply = [&] { return DatasetPair{features.apply(data->references), features.apply(data->queries)}; };
        measurement.measures.set("features_seconds", measurement.time(apply));
        data = &measurement.context.remember("features", key, apply);
    }
    if (point.text("window") == "learned")
        point.set("window", learn_window(point, data->references, options_of(point), measurement).text());
    key.insert(key.end(), {point.text("measure"), point.text("cost"), point.text("window"), point.text("order")});
    if (point.text("order") != "given")
        data = &measurement.context.remember("order", key, [&] {
            return DatasetPair{in_order(*data, point), data->queries};
        });
    key.push_back(point.text("k"));
    return {data, key};
}

void record_work(const Work& work, const Index& index, Measurement& measurement) {
    measurement.measures.merge({{"cells", work.cells},
                                {"bytes", work.bytes},
                                {"index_bytes", index.bytes()},
                                {"candidates", work.candidates},
                                {"dropped_by_kim", work.dropped_by_kim},
                                {"dropped_by_keogh", work.dropped_by_keogh},
                                {"dropped_by_filter", work.dropped_by_filter},
                                {"abandoned", work.abandoned},
                                {"completed", work.completed},
                                {"queue_operations", work.queue_operations},
                                {"point_cost", name_of(index.options().cost)}});
}

void record_theory(const Point& point, const Kernel& kernel, const DatasetPair& data, Measurement& measurement) {
    const double m = static_cast<double>(data.queries.points()) / point.number("query_count");
    const double n = static_cast<double>(data.references.points()) / point.number("N");
    const auto dimensions = static_cast<double>(data.references.dimensions());
    const Band band = Band::of(options_of(point).window, std::lround(m), std::lround(n));
    const double cells =
        kernel.time.growth(m, n) * (static_cast<double>(band.cells()) / static_cast<double>(band.m * band.n));
    const double pairs = point.number("query_count") * point.number("N");
    measurement.measures.merge(
        {{"mean_m", m}, {"mean_n", n}, {"time_complexity", kernel.time.text}, {"space_complexity", kernel.space.text}});
    measurement.measures.set("band_cells", band.cells());
    measurement.theory("seconds", pairs * (cells * dimensions + std::log2(point.number("k"))) / point.number("threads"),
                       kernel.time.upper_bound);
    measurement.theory("cells", pairs * cells, kernel.time.upper_bound);
    measurement.theory("bytes", kernel.space.growth(m, n) * dimensions, kernel.space.upper_bound);
}

/// A row for each class that a query's neighbours vote for.
void record_votes(const Point& point, const Dataset& queries, const SearchResult& result, const Classes& classes,
                  Measurement& measurement) {
    const bool of_course = point.text("workload") != "files" && point.text("workload") != "ucr";
    const auto named = [&](const std::string& label) {
        const std::size_t number = parse_count(label).value_or(course_classes.size());
        return of_course && number < course_classes.size() ? course_classes[number] : std::string_view(label);
    };
    for (std::size_t query = 0; query < queries.size(); ++query) {
        if (queries.label(query).empty()) continue;
        const std::vector<double> shares = vote_shares(result.sums_of(query), classes);
        const std::string_view predicted = named(classes.names[ranked_classes(shares).front()]);
        for (std::size_t i = 0; i < shares.size(); ++i) {
            if (shares[i] == 0) continue;
            measurement.details.push_back({{"query", query},
                                           {"truth", named(queries.label(query))},
                                           {"predicted", predicted},
                                           {"class", named(classes.names[i])},
                                           {"share", shares[i]}});
        }
    }
}

void record_errors(const Point& point, const DatasetPair& data, const SearchResult& result, Measurement& measurement) {
    if (std::ranges::any_of(data.references.labels(), [](const std::string& label) { return label.empty(); })) return;
    const Classes classes = classes_of_references(data.references);
    const ErrorCount count = count_errors(data.queries.labels(), predict(result, result.k, classes));
    if (count.total == 0) return;
    const double rate = static_cast<double>(count.errors) / static_cast<double>(count.total);
    measurement.measures.merge({{"errors", count.errors}, {"total", count.total}, {"error_rate", rate}});
    if (point.text("predictions") == "true") record_votes(point, data.queries, result, classes, measurement);
}

void measure(Point point, const Kernel& kernel, Measurement& measurement) {
    const auto searched = searched_data(point, measurement);
    const DatasetPair& data = *searched.first;
    const Options options = options_of(point);
    const std::size_t k = point.count("k");

    std::optional<Index> index;
    SearchResult result;
    const double preparing = measurement.time([&] { index.emplace(data.references, options, kernel); });
    const double searching = measurement.time([&] { result = index->search(data.queries, k); });
    const double total = std::fmax(measurement.measures.number("features_seconds"), 0) + preparing + searching;
    measurement.measures.merge({{"seconds", searching}, {"prepare_seconds", preparing}, {"total_seconds", total}});

    record_work(result.work, *index, measurement);
    record_errors(point, data, result, measurement);
    record_theory(point, kernel, data, measurement);
    if (measurement.repetition > 0) return;
    const Oracle& oracle =
        measurement.context.remember("oracle", searched.second, [&] { return Oracle(data, options, k); });
    oracle.check(data, result);
    measurement.measures.set("checked_pairs", oracle.pairs());
}

void settle(Point& point, const Kernel& kernel, Context& context) {
    // An order is best or worst for one query only.
    if (point.text("order") != "given") point.set("query_count", 1);
    settle_workload(point, context);
    if (point.count("k") > point.count("N")) fail("k = {} is more than N = {}", point.text("k"), point.text("N"));
    require_measure(kernel, options_of(point).measure);
    if (!kernel.vectorised) point.set("isa", name_of(Isa::scalar));
}

/// Unset, it is DTW.
Key measure_key() {
    Key key{.name = "measure", .label = "Measure", .check = [](const std::string& text) {
                return ElasticMeasure::parse(text).text();
            }};
    for (const std::string_view name : ElasticMeasure::names()) key.choices.push_back(key.check(std::string(name)));
    return key;
}

std::vector<Key> search_keys(const Kernels& known) {
    Key kernel{"kernel", "Kernel", "auto"};
    for (const Kernel* entry : known) kernel.choices.emplace_back(entry->name);

    std::vector<Key> keys = workload_keys();
    keys.insert(keys.begin(), {kernel, isa_key()});
    keys.insert(
        keys.end(),
        {measure_key(),
         {.name = "cost", .label = "Cost", .choices = {"mean-abs", "squared", "euclidean"}},
         {.name = "window",
          .label = "Window radius (points)",
          .fallback = "none",
          .check =
              [](const std::string& text) {
                  return lower_case(text) == "learned" ? "learned" : Window::parse(text).text();
              },
          .refusal_of_floats = "a number with a point is ambiguous: give a whole radius, as 4, or a share, as \"10%\""},
         {.name = "order", .label = "Order", .fallback = "given", .choices = {"given", "best", "worst"}},
         {"k", "Number of neighbours k", "1", whole_number(1, 10'000'000)},
         threads_key(),
         {.name = "predictions", .label = "Predictions", .choices = {"true", "false"}},
         {.name = "published_error_rate",
          .label = "Published error rate",
          .check = number_between(0, 1),
          .fit = Key::Fit::none}});
    return keys;
}

}  // namespace

Kind make() { return search_kind_with({}); }

}  // namespace search_kind

Kind search_kind_with(const std::vector<const Kernel*>& own_kernels) {
    using namespace search_kind;
    Kernels known(kernels().begin(), kernels().end());
    for (const Kernel* kernel : own_kernels) {
        if (std::ranges::find(known, kernel->name, &Kernel::name) != known.end())
            fail<UsageError>("there is already a kernel named '{}'", kernel->name);
        known.push_back(kernel);
    }
    return {.name = "search",
            .keys = search_keys(known),
            .labels = {{"seconds", "Search time (s)"},
                       {"prepare_seconds", "Preparation time (s)"},
                       {"features_seconds", "Time for features (s)"},
                       {"total_seconds", "Total time (s)"},
                       {"cells", "Cells computed"},
                       {"bytes", "Working memory (bytes)"},
                       {"queue_operations", "Queue comparisons"},
                       {"errors", "Errors"},
                       {"error_rate", "Error rate"}},
            .settle = [known](Point& point, Context& context) { settle(point, kernel_of(point, known), context); },
            .measure = [known](const Point& point,
                               Measurement& measurement) { measure(point, kernel_of(point, known), measurement); },
            .present = plots::present_search};
}

}  // namespace sketchwarp::harness
