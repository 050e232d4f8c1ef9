#include "kernels/pruned.hpp"
#include "kernels/registry.hpp"
#include "kernels/strip_dtw.hpp"

namespace sketchwarp {
namespace {

struct Strips {
    StripDtw dtw;

    static Strips for_options(const KernelOptions& options) {
        return {StripDtw(*routines_for<DtwRoutines>(options.isa), options.cost)};
    }

    double operator()(const Pair& pair, auto /*cost*/, Work& work) {
        const double distance = dtw.distance(pair, work);
        note_bytes(work, dtw.bytes());
        return distance <= pair.cutoff ? distance : infinity;
    }
};

std::unique_ptr<KernelIndex> prepare_simd_pair(const Dataset& references, const KernelOptions& options) {
    if (options.isa == Isa::scalar) return pruned_kernel().prepare(references, options);
    return prepare_pairwise<Strips>(references, options);
}

}  // namespace

const Kernel& simd_pair_kernel() {
    static constexpr Kernel kernel{.name = "simd-pair",
                                   .summary = "One pair at a time, by anti-diagonals across the lanes, pruned",
                                   .time = at_most_product_of_lengths,
                                   .space = at_most_sum_of_lengths,
                                   .vectorised = true,
                                   .prepare = prepare_simd_pair};
    return kernel;
}

}  // namespace sketchwarp
