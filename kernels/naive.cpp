#include "kernels/naive.hpp"

namespace sketchwarp {

const Kernel& naive_kernel() {
    static constexpr Kernel kernel{.name = "naive",
                                   .summary = "The full matrix, as the recurrence reads",
                                   .time = product_of_lengths,
                                   .space = product_of_lengths,
                                   .prepare = prepare_pairwise<FullMatrix>};
    return kernel;
}

}  // namespace sketchwarp
