#include "kernels/rolling_row.hpp"

namespace sketchwarp {

const Kernel& rolling_row_kernel() {
    static constexpr Kernel kernel{.name = "rolling-row",
                                   .summary = "Every cell, keeping one row",
                                   .time = product_of_lengths,
                                   .space = shorter_length,
                                   .prepare = prepare_pairwise<RollingRow<false>>};
    return kernel;
}

const Kernel& early_abandon_kernel() {
    static constexpr Kernel kernel{.name = "early-abandon",
                                   .summary = "Stops when a whole row passes the cutoff",
                                   .time = at_most_product_of_lengths,
                                   .space = shorter_length,
                                   .prepare = prepare_pairwise<RollingRow<true>>};
    return kernel;
}

}  // namespace sketchwarp
