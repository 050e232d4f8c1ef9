// Lower bounds on DTW: how near they come to the distance, how much they could drop, and what they cost.
#include "harness/kinds/bounds.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "elastic/rule.hpp"
#include "harness/bounds.hpp"
#include "harness/search_point.hpp"
#include "plots/charts.hpp"
#include "sketchwarp/dtw.hpp"

namespace sketchwarp::harness {
namespace bounds_kind {
namespace {

/// Each takes 16 bytes, for its distance and its bound.
constexpr double max_pairs = 1e8;

std::vector<double> all_distances(const DatasetPair& data, const Options& options) {
    std::vector<double> distances;
    distance_matrix(data.queries, data.references, options,
                    [&](std::span<const double> rows) { distances.insert(distances.end(), rows.begin(), rows.end()); });
    return distances;
}

/// Throws Error if a bound is above its distance.
Row judge_bounds(std::span<const double> bounds, std::span<const double> distances, std::size_t references,
                 std::size_t k) {
    double ratios = 0;
    double apart = 0;
    double dropped = 0;
    for (std::size_t first = 0; first < bounds.size(); first += references) {
        std::vector<double> nearest(k);
        std::ranges::partial_sort_copy(distances.subspan(first, references), nearest);
        for (std::size_t i = first; i < first + references; ++i) {
            if (!(bounds[i] <= distances[i] * (1 + foreign_tolerance))) {
                fail("its bound for query {} and reference {} is {}, and their distance only {}", i / references,
                     i % references, bounds[i], distances[i]);
            }
            ratios += distances[i] > 0 ? std::max(bounds[i], 0.0) / distances[i] : 0;
            apart += distances[i] > 0 ? 1 : 0;
            dropped += bounds[i] > nearest.back() * (1 + foreign_tolerance) ? 1 : 0;
        }
    }
    return {{"tightness", ratios / apart}, {"pruned", dropped / static_cast<double>(bounds.size())}};
}

void measure(const Point& point, const ForeignKernel* foreign, Measurement& measurement) {
    const SearchedData searched = searched_data(point, measurement);
    const DatasetPair& data = searched.data;
    const Options& options = searched.options;
    const std::vector<double>& distances =
        measurement.context.remember("all distances", searched.key, [&] { return all_distances(data, options); });
    const SharedArray<double> bounds(distances.size());
    const auto record = [&](double seconds) {
        measurement.measures.merge(judge_bounds(bounds, distances, data.references.size(), point.count("k")));
        measurement.measures.merge(
            {{"seconds", seconds}, {"nanoseconds_per_pair", 1e9 * seconds / static_cast<double>(bounds.size())}});
    };
    if (foreign == nullptr)
        return record(measurement.time(own_bounds(point.text("bound"), data, options, distances, bounds)));

    measure_foreign(*foreign, measurement, [&] {
        const SharedArray<double> seconds(1);
        const std::function<void()> fill = plugin_bounds(*foreign->plugin, data, options, bounds);
        const Ending ending = run_isolated(*foreign->plugin, data, [&] { seconds[0] = measurement.time(fill); });
        if (ending.kind != Ending::Kind::finished) throw Error(ending.cause);
        record(seconds[0]);
    });
}

void settle(Point& point, const ForeignKernel* foreign, Context& context) {
    settle_search(point, context);
    if (foreign != nullptr) point.code = foreign->code;
    if (point.number("N") * point.number("query_count") > max_pairs)
        fail("bounds are measured on at most {:.0f} pairs; lower N or query_count", max_pairs);
    const Distance distance = Distance::of(options_of(point));
    // Tightness is a ratio, and a bound is given the series as they are.
    const bool has_ratios = !distance.may_lack_path() && traits_of(distance.measure).total != Total::soft;
    if (!(foreign == nullptr ? distance.is_plain_dtw() : has_ratios) || distance.independent ||
        !distance.weights.empty())
        fail<Unserved>("{} bounds only dtw by the usual steps in a band, not normalised, independent or weighted",
                       point.text("bound"));
}

void present(const MeasuredSweep& sweep, plots::Page& page) {
    const Names numbers = sweep.varied_numbers();
    for (const char* measure : {"tightness", "pruned"}) {
        if (numbers.empty()) page.add(plots::bars(sweep, measure));
        for (const std::string& x : numbers) page.add(plots::curves(sweep, x, measure, plots::Log::none));
    }
    page.add(plots::trade_off(sweep, "nanoseconds_per_pair", "tightness"));
    page.add(plots::points_table(sweep, {"tightness", "pruned", "nanoseconds_per_pair"}));
}

}  // namespace

Kind make() { return bounds_kind_with({}); }

}  // namespace bounds_kind

Kind bounds_kind_with(const ForeignKernels& foreign) {
    ForeignKernels bounding = foreign;
    std::erase_if(bounding, [](const ForeignKernel& one) { return !one.plugin || one.plugin->lower_bound == nullptr; });
    std::vector<Key> keys = search_point_keys();
    keys.insert(
        keys.begin(),
        key_with_foreign({.name = "bound", .label = "Lower bound", .fallback = "all", .choices = own_bound_names()},
                         bounding));
    return {.name = "bounds",
            .keys = std::move(keys),
            .labels = {{"tightness", "Tightness (bound / distance)"},
                       {"pruned", "Share of references pruned"},
                       {"nanoseconds_per_pair", "Time per pair (ns)"}},
            .settle =
                [bounding](Point& point, Context& context) {
                    bounds_kind::settle(point, find_foreign(bounding, point.text("bound")), context);
                },
            .measure =
                [bounding](const Point& point, Measurement& measurement) {
                    bounds_kind::measure(point, find_foreign(bounding, point.text("bound")), measurement);
                },
            .present = bounds_kind::present};
}

}  // namespace sketchwarp::harness
