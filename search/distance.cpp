#include "search/distance.hpp"

#include <cmath>

#include "core/fail.hpp"
#include "elastic/overflow.hpp"
#include "elastic/readout.hpp"
#include "elastic/rule.hpp"
#include "kernels/auto.hpp"
#include "kernels/composed.hpp"
#include "kernels/registry.hpp"
#include "search/arguments.hpp"

namespace sketchwarp {
namespace {

double sum_by_kernel(const Kernel& kernel, Series a, Series b, const KernelOptions& options, double cutoff) {
    Dataset reference(b.dimensions);
    reference.add(b.values);
    // A neighbour that loses every tie sets the cutoff.
    NeighbourQueue queue(1);
    queue.offer({cutoff, 1});
    Work work;
    prepare_index(kernel, reference, options)->search({&a, 1}, {&queue, 1}, {}, work);
    const Neighbour nearest = std::move(queue).sorted().front();
    return nearest.index == 0 ? nearest.distance : infinity;
}

/// Between series of zeros, only the lack of a path makes DTW infinite.
bool has_path(Series a, Series b, const KernelOptions& options) {
    const std::vector<double> zeros(std::max(a.length(), b.length()));
    const Pair pair =
        Pair::of({std::span(zeros).first(a.length())}, {std::span(zeros).first(b.length())}, options.window);
    return auto_pair_sum(pair, {.window = options.window, .isa = options.isa, .steps = options.steps}, {}) == 0;
}

}  // namespace

double pair_sum(Series a, Series b, const Kernel& kernel, const KernelOptions& options, double cutoff,
                const Progress& progress) {
    if (&kernel != &auto_kernel() || options.independent || traits_of(options.measure).is_divergence)
        return sum_by_kernel(kernel, a, b, options, cutoff);
    const Rewriting rewriting(options, a, true);
    std::vector<double> first;
    std::vector<double> second;
    const Pair pair =
        Pair::of(rewriting.apply(a, first), rewriting.apply(b, second), rewriting.options().window, cutoff);
    const double sum = auto_pair_sum(pair, rewriting.options(), progress);
    return sum <= cutoff ? sum : infinity;
}

double dtw(Series a, Series b, const Options& options, double cutoff, const Progress& progress) {
    require_valid_pair(a, b);
    const KernelOptions resolved = resolve(options);
    if (std::isnan(cutoff) || (cutoff < 0 && traits_of(options.measure).total != Total::soft))
        fail<UsageError>("the cutoff must be 0 or more, not {}", cutoff);
    const Distance distance = resolved.distance();
    const double divide_by = divisor(distance, a.dimensions);

    // A sum whose quotient rounds to the cutoff or below is less than the next double up, times the divisor.
    const double widest_sum = std::nextafter(cutoff, infinity) * divide_by;
    const double sum = pair_sum(a, b, kernel_of(options), resolved, widest_sum, progress);
    if (sum == infinity && distance.may_lack_path() && !has_path(a, b, resolved)) refuse_pathless(a, b, distance);
    // Under a lower cutoff, infinity is the right answer even if the sum overflowed.
    if (std::min(sum, widest_sum) > greatest_sum(resolved.cost)) throw Overflow("series 0", "series 1");
    return sum / divide_by <= cutoff ? sum / divide_by : infinity;
}

void refuse_pathless(Series a, Series b, const Distance& distance) {
    fail("no path joins series of {} and {} points by the steps {} in the window {}", a.length(), b.length(),
         name_of(distance.steps), distance.window.text());
}

}  // namespace sketchwarp
