#include "results/compare.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/fail.hpp"
#include "results/folder.hpp"

namespace sketchwarp::results {
namespace {

/// With fewer, the ranges of two equal runs are too often apart by chance.
constexpr std::ptrdiff_t min_repetitions = 3;

std::string_view judge(const Sample& before, const Sample& after, const std::string& measure, double threshold) {
    const Spread a = before.spread(measure);
    const Spread b = after.spread(measure);
    const bool apart = a.high < b.low || b.high < a.low;
    if (!measure.ends_with("seconds")) return !apart ? "same" : a.median < b.median ? "more" : "less";
    const bool negligible = a.median < 0.01 * before.number("seconds") && b.median < 0.01 * after.number("seconds");
    if (!apart || negligible) return "same";
    if (std::max(a.median, b.median) <= (1 + threshold) * std::min(a.median, b.median)) return "same";
    const auto repetitions = [&](const Sample& sample) {
        return std::ranges::count_if(sample.rows, [&](const Row& row) { return row.has(measure); });
    };
    if (std::min(repetitions(before), repetitions(after)) < min_repetitions) return "too few repetitions";
    return a.median < b.median ? "slower" : "faster";
}

/// Points are matched by the variables that either run varies, so runs that differ in one setting can be compared.
Names matching_variables(const MeasuredSweep& before, const MeasuredSweep& after, const Notes& notes) {
    Names variables = before.varied;
    for (const std::string& variable : after.varied) {
        if (!before.varies(variable)) variables.push_back(variable);
    }
    const Row earlier = before.constants();
    const Row later = after.constants();
    for (const auto& [name, value] : earlier.fields()) {
        if (later.has(name) && later.text(name) != value)
            notes(fmt::format("{} differs in {}: {}, then {}", name, after.experiment, value, later.text(name)));
    }
    return variables;
}

/// Returns the number of points in common.
std::size_t compare_sweeps(const MeasuredSweep& before, const MeasuredSweep& after, double threshold,
                           const Notes& notes, std::vector<Change>& changes) {
    const Names variables = matching_variables(before, after, notes);
    std::map<Names, const Sample*> earlier;
    for (const Sample& sample : before.samples) earlier[sample.rows.front().texts(variables)] = &sample;
    std::size_t common = 0;
    for (const Sample& sample : after.samples) {
        const auto found = earlier.find(sample.rows.front().texts(variables));
        if (found == earlier.end()) continue;
        ++common;
        for (const std::string& measure : sample.measures()) {
            const Change change{after.experiment,
                                after.name,
                                describe(sample.rows.front(), variables),
                                measure,
                                found->second->number(measure),
                                sample.number(measure),
                                judge(*found->second, sample, measure, threshold)};
            if (!std::isnan(change.before) && !std::isnan(change.after)) changes.push_back(change);
        }
    }
    return common;
}

bool is_one_experiment(const std::vector<MeasuredSweep>& sweeps) {
    return std::ranges::all_of(
        sweeps, [&](const MeasuredSweep& sweep) { return sweep.experiment == sweeps.front().experiment; });
}

std::size_t count_points(const std::vector<MeasuredSweep>& sweeps) {
    std::size_t points = 0;
    for (const MeasuredSweep& sweep : sweeps) points += sweep.samples.size();
    return points;
}

}  // namespace

std::vector<Change> compare_runs(const std::filesystem::path& before, const std::filesystem::path& after,
                                 double threshold, const Notes& notes) {
    const std::vector<MeasuredSweep> earlier = load_sweeps(before);
    const std::vector<MeasuredSweep> later = load_sweeps(after);
    // An edited copy of a config has another name.
    const bool one_experiment_each = is_one_experiment(earlier) && is_one_experiment(later);
    std::vector<Change> changes;
    std::size_t common = 0;
    for (const MeasuredSweep& sweep : later) {
        const auto match = std::ranges::find_if(earlier, [&](const MeasuredSweep& other) {
            return other.name == sweep.name && other.kind == sweep.kind &&
                   (one_experiment_each || other.experiment == sweep.experiment);
        });
        if (match != earlier.end()) common += compare_sweeps(*match, sweep, threshold, notes, changes);
    }
    if (common == 0) fail("{} and {} have no point in common", before.string(), after.string());
    notes(fmt::format("{} points in common; {} only in {}, {} only in {}", common, count_points(earlier) - common,
                      before.string(), count_points(later) - common, after.string()));
    return changes;
}

}  // namespace sketchwarp::results
