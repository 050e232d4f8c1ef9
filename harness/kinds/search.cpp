// k-nearest-neighbour search by DTW: its time, its work and, where the data have labels, its errors.
#include "harness/kinds/search.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "elastic/band.hpp"
#include "elastic/rule.hpp"
#include "harness/agreement.hpp"
#include "harness/oracle.hpp"
#include "harness/search_point.hpp"
#include "kernels/composed.hpp"
#include "plots/foreign.hpp"
#include "plots/search_figures.hpp"
#include "sketchwarp/vote.hpp"

namespace sketchwarp::harness {
namespace search_kind {
namespace {

/// What `kernel` may name.
struct Contenders {
    std::vector<const Kernel*> own;
    ForeignKernels foreign;

    /// Null for a foreign one.
    const Kernel* own_kernel(const Point& point) const {
        const auto found = std::ranges::find(own, point.text("kernel"), &Kernel::name);
        return found == own.end() ? nullptr : *found;
    }
};

void record_theory(const Point& point, const Kernel& kernel, const SearchedData& searched, Measurement& measurement) {
    const DatasetPair& data = searched.data;
    const double m = static_cast<double>(data.queries.points()) / point.number("query_count");
    const double n = static_cast<double>(data.references.points()) / point.number("N");
    const auto dimensions = static_cast<double>(data.references.dimensions());
    const Options& options = searched.options;
    const Band band = Band::of(options.window, std::lround(m), std::lround(n));
    // A measure with gaps also computes a row and a column of borders.
    const double lead = traits_of(options.measure).has_gaps ? 1 : 0;
    const Band computed = lead > 0 ? Band::of(options.window.with_lead_point(), band.m + 1, band.n + 1) : band;
    const double cells = kernel.time.growth(m + lead, n + lead) *
                         (static_cast<double>(computed.cells()) / static_cast<double>(computed.m * computed.n));
    const double passes = options.independent ? dimensions : 1;
    const double pairs = point.number("query_count") * point.number("N");
    measurement.measures.merge(
        {{"mean_m", m}, {"mean_n", n}, {"time_complexity", kernel.time.text}, {"space_complexity", kernel.space.text}});
    measurement.measures.set("band_cells", band.cells());
    measurement.theory("seconds", pairs * (cells * dimensions + std::log2(point.number("k"))) / point.number("threads"),
                       kernel.time.upper_bound);
    if (measurement.measures.has("cells")) measurement.theory("cells", pairs * cells * passes, kernel.time.upper_bound);
    if (measurement.measures.has("bytes"))
        measurement.theory("bytes", kernel.space.growth(m + lead, n + lead) * dimensions / passes,
                           kernel.space.upper_bound);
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
        if (queries.label(query).empty() || result.of(query)[0].distance == infinity) continue;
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
    // A query with no path to any reference gets no label, which is an error.
    std::vector<std::string> predicted(data.queries.size());
    for (std::size_t query = 0; query < predicted.size(); ++query) {
        if (result.of(query)[0].distance < infinity)
            predicted[query] = classes.names[winner(result.sums_of(query), classes, Vote::majority)];
    }
    const ErrorCount count = count_errors(data.queries.labels(), predicted);
    if (count.total == 0) return;
    const double rate = static_cast<double>(count.errors) / static_cast<double>(count.total);
    measurement.measures.merge({{"errors", count.errors}, {"total", count.total}, {"error_rate", rate}});
    if (point.text("predictions") == "true") record_votes(point, data.queries, result, classes, measurement);
}

void record_answers(const Point& point, const SearchedData& searched, const SearchResult& result,
                    Measurement& measurement) {
    Row& measures = measurement.measures;
    measures.set("total_seconds", std::fmax(measures.number("features_seconds"), 0) +
                                      measures.number("prepare_seconds") + measures.number("seconds"));
    record_errors(point, searched.data, result, measurement);
}

void measure_own(const Point& point, const Kernel& kernel, Measurement& measurement) {
    const SearchedData searched = searched_data(point, measurement);
    const DatasetPair& data = searched.data;
    Options options = searched.options;
    options.isa = parse_isa(point.text("isa"));
    const std::size_t k = point.count("k");

    std::optional<Index> index;
    SearchResult result;
    const double preparing = measurement.time([&] { index.emplace(data.references, options, kernel); });
    const double searching = measurement.time([&] { result = index->search(data.queries, k); });
    measurement.measures.merge({{"seconds", searching},
                                {"prepare_seconds", preparing},
                                {"cells", result.work.cells},
                                {"bytes", result.work.bytes},
                                {"index_bytes", index->bytes()}});
    record_stages(result.work, measurement);
    record_answers(point, searched, result, measurement);
    record_theory(point, kernel, searched, measurement);
    if (measurement.repetition > 0) return;
    const Oracle& oracle =
        measurement.context.remember("oracle", searched.key, [&] { return Oracle(data, options, k); });
    oracle.check(data, result);
    measurement.measures.set("checked_pairs", oracle.pairs());
}

/// Every answer of every repetition is compared with that of `auto`, which the tests hold to the bits of `naive`.
void measure_guest(const Point& point, const ForeignKernel& kernel, Measurement& measurement) {
    const SearchedData searched = searched_data(point, measurement);
    SearchJob job{searched.data, searched.options, point.count("k")};
    if (point.has("parameter")) job.parameter = point.number("parameter");
    const SearchResult& exact = measurement.context.remember(
        "exact", searched.key, [&] { return Index(job.data.references, job.options).search(job.data.queries, job.k); });
    measure_foreign(kernel, measurement, [&] {
        const SearchResult result = kernel.search(job, measurement);
        const Agreement agreement = compare_neighbours(job, result, exact);
        if (kernel.approximate) {
            measurement.measures.merge({{"recall", agreement.recall}, {"relative_error", agreement.relative_error}});
        } else if (!agreement.difference.empty()) {
            fail("a wrong answer for {} with the cost {}: {}", job.options.measure.text(), name_of(*job.options.cost),
                 agreement.difference);
        }
        record_answers(point, searched, result, measurement);
        record_theory(point, {.name = kernel.name, .summary = "", .time = kernel.time, .space = {}}, searched,
                      measurement);
    });
}

void measure(const Point& point, const Contenders& contenders, Measurement& measurement) {
    if (const Kernel* kernel = contenders.own_kernel(point)) return measure_own(point, *kernel, measurement);
    measure_guest(point, *find_foreign(contenders.foreign, point.text("kernel")), measurement);
}

void settle(Point& point, const Contenders& contenders, Context& context) {
    settle_search(point, context);
    const Kernel* own = contenders.own_kernel(point);
    const ForeignKernel* foreign = find_foreign(contenders.foreign, point.text("kernel"));
    try {
        if (own != nullptr) require_able(*own, Distance::of(options_of(point)));
    } catch (const UsageError& error) {
        throw Unserved(error.what());
    }
    if (own == nullptr || !own->vectorised) point.set("isa", name_of(Isa::scalar));
    if (foreign != nullptr) point.code = foreign->code;
    if (point.has("parameter") && std::ranges::none_of(contenders.foreign, &ForeignKernel::takes_parameter))
        fail("parameter: no kernel takes one; a plug-in does if it defines sketchwarp_parameter");
    if (foreign == nullptr || !foreign->takes_parameter) point.set("parameter", "");
}

std::vector<Key> search_keys(const Contenders& contenders) {
    Key kernel{"kernel", "Kernel", "auto"};
    for (const Kernel* own : contenders.own) kernel.choices.emplace_back(own->name);
    const Key parameter{
        .name = "parameter", .label = "Parameter", .check = number_between(-1e300, 1e300), .fit = Key::Fit::none};

    std::vector<Key> keys = search_point_keys();
    keys.insert(keys.begin(), {key_with_foreign(kernel, contenders.foreign), isa_key(), parameter});
    keys.insert(keys.end(), {threads_key(),
                             {.name = "predictions", .label = "Predictions", .choices = {"true", "false"}},
                             {.name = "published_error_rate",
                              .label = "Published error rate",
                              .check = number_between(0, 1),
                              .fit = Key::Fit::none}});
    return keys;
}

void present(const MeasuredSweep& sweep, plots::Page& page) {
    plots::present_approximation(sweep, page);
    plots::present_search(sweep, page);
}

}  // namespace

Kind make() { return search_kind_with({}); }

}  // namespace search_kind

void record_stages(const Work& work, Measurement& measurement) {
    measurement.measures.merge({{"candidates", work.candidates},
                                {"dropped_by_kim", work.dropped_by_kim},
                                {"dropped_by_keogh", work.dropped_by_keogh},
                                {"dropped_by_filter", work.dropped_by_filter},
                                {"abandoned", work.abandoned},
                                {"completed", work.completed},
                                {"queue_operations", work.queue_operations}});
}

Kind search_kind_with(const std::vector<const Kernel*>& own_kernels, const ForeignKernels& foreign) {
    using namespace search_kind;
    Contenders known{{kernels().begin(), kernels().end()}, foreign};
    Names names;
    for (const Kernel* kernel : own_kernels) {
        require_new_kernel_name(kernel->name, names);
        names.emplace_back(kernel->name);
        known.own.push_back(kernel);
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
                       {"recall", "Recall"},
                       {"relative_error", "Relative error"},
                       {"errors", "Errors"},
                       {"error_rate", "Error rate"}},
            .settle = [known](Point& point, Context& context) { settle(point, known, context); },
            .measure = [known](const Point& point, Measurement& measurement) { measure(point, known, measurement); },
            .present = present};
}

}  // namespace sketchwarp::harness
