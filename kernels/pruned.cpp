#include "elastic/engines/pruned_row.hpp"
#include "kernels/pairwise.hpp"

namespace sketchwarp {

const Kernel& pruned_kernel() {
    static constexpr Kernel kernel{.name = "pruned",
                                   .summary = "EAPrunedDTW: skips the cells above the cutoff at both ends of a row",
                                   .time = at_most_product_of_lengths,
                                   .space = shorter_length,
                                   .prepare = prepare_engine<PrunedRow>,
                                   .any_measure = true,
                                   .any_region = true};
    return kernel;
}

}  // namespace sketchwarp
