// The path of any distance, in the user's own points and units.
#include "elastic/engines/path.hpp"

#include "core/fail.hpp"
#include "elastic/engines/stepped.hpp"
#include "elastic/path_sum.hpp"
#include "elastic/readout.hpp"
#include "kernels/composed.hpp"
#include "search/arguments.hpp"
#include "search/distance.hpp"

namespace sketchwarp {
namespace {

/// A step along a border is put at the other series' first point, and steps that then fall together become one.
std::vector<PathStep> without_lead_points(std::span<const PathStep> path) {
    std::vector<PathStep> kept;
    for (PathStep step : path.subspan(1)) {
        step.i -= step.i > 0 ? 1 : 0;
        step.j -= step.j > 0 ? 1 : 0;
        if (!kept.empty() && kept.back().i == step.i && kept.back().j == step.j)
            kept.back().cost += step.cost;
        else
            kept.push_back(step);
    }
    return kept;
}

}  // namespace

std::vector<PathStep> warping_path(Series a, Series b, const Options& options, const Progress& progress) {
    require_valid_pair(a, b);
    const KernelOptions resolved = resolve(options);
    if (resolved.independent && a.dimensions > 1)
        fail<UsageError>("independent channels have a path each; give one channel at a time");
    const Rewriting rewriting(resolved, a, true);
    std::vector<double> first;
    std::vector<double> second;
    const Pair pair = Pair::of(rewriting.apply(a, first), rewriting.apply(b, second), rewriting.options().window);
    const Distance distance = resolved.distance();
    const Recurrence recurrence = Recurrence::of(distance, a.dimensions);

    std::vector<PathStep> path;
    if (has_long_steps(distance.steps)) {
        path = Stepped(recurrence, distance.steps, false).path(pair);
    } else if (pair.band.is_connected()) {
        path = best_path(pair, recurrence, resolved.isa, progress);
        price_path(pair.a, pair.b, recurrence, path);
    }
    if (path.empty()) refuse_pathless(a, b, distance);
    const double divide_by =
        divisor(distance, a.dimensions) * Readout(distance, a.dimensions).path_divisor(pair.band.m, pair.band.n);
    for (PathStep& step : path) step.cost /= divide_by;
    return rewriting.leads() ? without_lead_points(path) : path;
}

}  // namespace sketchwarp
