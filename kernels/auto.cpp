#include "kernels/pruned.hpp"

namespace sketchwarp {

const Kernel& auto_kernel() {
    static constexpr Kernel kernel{.name = "auto",
                                   .summary = "The fastest kernel for the job",
                                   .time = at_most_product_of_lengths,
                                   .space = at_most_sum_of_lengths,
                                   .prepare = prepare_pairwise<PrunedRow>};
    return kernel;
}

}  // namespace sketchwarp
