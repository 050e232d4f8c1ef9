#include "elastic/engines/strips.hpp"
#include "kernels/pairwise.hpp"
#include "kernels/registry.hpp"

namespace sketchwarp {
namespace {

std::unique_ptr<KernelIndex> prepare_simd_pair(const Dataset& references, const KernelOptions& options) {
    if (options.isa == Isa::scalar) return pruned_kernel().prepare(references, options);
    return prepare_engine<Strips>(references, options, options.isa);
}

}  // namespace

const Kernel& simd_pair_kernel() {
    static constexpr Kernel kernel{.name = "simd-pair",
                                   .summary = "One pair at a time, by anti-diagonals across the lanes, pruned",
                                   .time = at_most_product_of_lengths,
                                   .space = at_most_sum_of_lengths,
                                   .vectorised = true,
                                   .prepare = prepare_simd_pair,
                                   .any_measure = true,
                                   .any_region = true};
    return kernel;
}

}  // namespace sketchwarp
