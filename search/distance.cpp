#include "search/distance.hpp"

#include <cmath>

#include "core/fail.hpp"
#include "kernels/pruned.hpp"
#include "kernels/strip_dtw.hpp"
#include "search/arguments.hpp"
#include "search/overflow.hpp"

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

double pair_sum(Series a, Series b, std::string_view kernel, const KernelOptions& options, double cutoff,
                const Progress& progress) {
    const Pair pair{a, b, Band::of(options.window, a.length(), b.length()), cutoff};
    const double sum =
        kernel == "auto" ? fastest_sum(pair, options, progress) : sum_by_kernel(find_kernel(kernel), a, b, options);
    return sum <= cutoff ? sum : infinity;
}

double dtw(Series a, Series b, const Options& options, double cutoff, const Progress& progress) {
    require_valid_pair(a, b);
    if (!(cutoff >= 0)) fail<UsageError>("the cutoff must be 0 or more, not {}", cutoff);
    const KernelOptions resolved = resolve(options, Cost::squared);
    const double divide_by = divisor(resolved.cost, a.dimensions);

    // A sum whose quotient rounds to the cutoff or below is less than the next double up, times the divisor.
    const double widest_sum = std::nextafter(cutoff, infinity) * divide_by;
    const double sum = pair_sum(a, b, options.kernel, resolved, widest_sum, progress);
    // Under a lower cutoff, infinity is the right answer even if the sum overflowed.
    if (std::min(sum, widest_sum) > greatest_sum(resolved.cost)) throw Overflow("series 0", "series 1");
    return sum / divide_by <= cutoff ? sum / divide_by : infinity;
}

}  // namespace sketchwarp
