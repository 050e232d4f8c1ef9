#include <cmath>

#include "core/fail.hpp"
#include "kernels/pruned.hpp"
#include "kernels/strip_dtw.hpp"
#include "search/arguments.hpp"
#include "sketchwarp/dtw.hpp"

namespace sketchwarp {
namespace {

/// The sum of point costs, or any value above the cutoff.
double fastest_sum(Pair pair, const KernelOptions& options, const Progress& progress) {
    Work work;
    const DtwRoutines* const routines = routines_for<DtwRoutines>(options.isa);
    if (routines == nullptr || !strips_pay(pair.band)) {
        return with_point_cost(options.cost, pair.a.dimensions,
                               [&](auto cost) { return PrunedRow()(pair, cost, work); });
    }
    return StripDtw(*routines, options.cost).distance(pair, work, progress);
}

double sum_by_kernel(const Kernel& kernel, Series a, Series b, const KernelOptions& options) {
    Dataset reference(b.dimensions);
    reference.add(b.values);
    double sum = 0;
    Work work;
    kernel.prepare(reference, options)->all_distances({&a, 1}, {&sum, 1}, work);
    return sum;
}

}  // namespace

double dtw(Series a, Series b, const Options& options, double cutoff, const Progress& progress) {
    require_valid_pair(a, b);
    if (!(cutoff >= 0)) fail<UsageError>("the cutoff must be 0 or more, not {}", cutoff);
    const KernelOptions resolved = resolve(options, Cost::squared);
    const double divide_by = divisor(resolved.cost, a.dimensions);

    // A sum whose quotient rounds to the cutoff or below is less than the next double up, times the divisor.
    const double widest_sum = std::nextafter(cutoff, infinity) * divide_by;
    const Pair pair{a, b, Band::of(resolved.window, a.length(), b.length()), widest_sum};
    const double sum = options.kernel == "auto" ? fastest_sum(pair, resolved, progress)
                                                : sum_by_kernel(find_kernel(options.kernel), a, b, resolved);
    return sum <= widest_sum && sum / divide_by <= cutoff ? sum / divide_by : infinity;
}

}  // namespace sketchwarp
