#include "kernels/complexity.hpp"
#include "kernels/registry.hpp"

namespace sketchwarp {
namespace {

std::unique_ptr<KernelIndex> prepare(const Dataset& references, const KernelOptions& options) {
    return simd_pruned_kernel().prepare(references, options);
}

}  // namespace

const Kernel& auto_kernel() {
    static constexpr Kernel kernel{.name = "auto",
                                   .summary = "The fastest kernel for the job",
                                   .time = at_most_product_of_lengths,
                                   .space = at_most_sum_of_lengths,
                                   .vectorised = true,
                                   .prepare = prepare};
    return kernel;
}

}  // namespace sketchwarp
