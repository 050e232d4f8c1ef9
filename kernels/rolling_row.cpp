#include "elastic/engines/rolling_row.hpp"
#include "kernels/pairwise.hpp"

namespace sketchwarp {

const Kernel& rolling_row_kernel() {
    static constexpr Kernel kernel{.name = "rolling-row",
                                   .summary = "Every cell, keeping one row",
                                   .time = product_of_lengths,
                                   .space = shorter_length,
                                   .prepare = prepare_engine<RollingRow<false>>,
                                   .any_measure = true,
                                   .any_region = true};
    return kernel;
}

const Kernel& early_abandon_kernel() {
    static constexpr Kernel kernel{.name = "early-abandon",
                                   .summary = "Stops when a whole row passes the cutoff",
                                   .time = at_most_product_of_lengths,
                                   .space = shorter_length,
                                   .prepare = prepare_engine<RollingRow<true>>,
                                   .any_measure = true,
                                   .any_region = true};
    return kernel;
}

}  // namespace sketchwarp
