#include "elastic/engines/full_matrix.hpp"
#include "kernels/pairwise.hpp"

namespace sketchwarp {

const Kernel& naive_kernel() {
    static constexpr Kernel kernel{.name = "naive",
                                   .summary = "The full matrix, as the recurrence reads",
                                   .time = product_of_lengths,
                                   .space = product_of_lengths,
                                   .prepare = prepare_engine<FullMatrix>,
                                   .any_measure = true};
    return kernel;
}

}  // namespace sketchwarp
