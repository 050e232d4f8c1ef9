#include "search/distance.hpp"

#include <cmath>

#include "core/fail.hpp"
#include "elastic/engines/path.hpp"
#include "elastic/overflow.hpp"
#include "elastic/path_sum.hpp"
#include "elastic/point_cost.hpp"
#include "kernels/auto.hpp"
#include "kernels/registry.hpp"
#include "search/arguments.hpp"

namespace sketchwarp {
namespace {

double sum_by_kernel(const Kernel& kernel, Series a, Series b, const KernelOptions& options, double cutoff) {
    require_measure(kernel, options.measure);
    Dataset reference(b.dimensions);
    reference.add(b.values);
    // A neighbour that loses every tie sets the cutoff.
    NeighbourQueue queue(1);
    queue.offer({cutoff, 1});
    Work work;
    kernel.index(reference, options)->search({&a, 1}, {&queue, 1}, {}, work);
    const Neighbour nearest = std::move(queue).sorted().front();
    return nearest.index == 0 ? nearest.distance : infinity;
}

}  // namespace

double pair_sum(Series a, Series b, const Kernel& kernel, const KernelOptions& options, double cutoff,
                const Progress& progress) {
    if (&kernel != &auto_kernel()) return sum_by_kernel(kernel, a, b, options, cutoff);
    const double sum = auto_pair_sum(Pair::of(a, b, options.window, cutoff), options, progress);
    return sum <= cutoff ? sum : infinity;
}

double dtw(Series a, Series b, const Options& options, double cutoff, const Progress& progress) {
    require_valid_pair(a, b);
    if (!(cutoff >= 0)) fail<UsageError>("the cutoff must be 0 or more, not {}", cutoff);
    const KernelOptions resolved = resolve(options);
    const double divide_by = divisor(resolved.cost, a.dimensions);

    // A sum whose quotient rounds to the cutoff or below is less than the next double up, times the divisor.
    const double widest_sum = std::nextafter(cutoff, infinity) * divide_by;
    const double sum = pair_sum(a, b, kernel_of(options), resolved, widest_sum, progress);
    // Under a lower cutoff, infinity is the right answer even if the sum overflowed.
    if (std::min(sum, widest_sum) > greatest_sum(resolved.cost)) throw Overflow("series 0", "series 1");
    return sum / divide_by <= cutoff ? sum / divide_by : infinity;
}

std::vector<PathStep> warping_path(Series a, Series b, const Options& options, const Progress& progress) {
    require_valid_pair(a, b);
    const KernelOptions resolved = resolve(options);
    const Recurrence recurrence = Recurrence::of(resolved.distance(), a.dimensions);
    std::vector<PathStep> path = best_path(Pair::of(a, b, resolved.window), recurrence, resolved.isa, progress);
    sum_path(a, b, recurrence, path);
    for (PathStep& step : path) step.cost /= divisor(resolved.cost, a.dimensions);
    return path;
}

}  // namespace sketchwarp
