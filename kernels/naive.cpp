#include "elastic/engines/full_matrix.hpp"
#include "elastic/engines/stepped.hpp"
#include "kernels/pairwise.hpp"

namespace sketchwarp {
namespace {

std::unique_ptr<KernelIndex> prepare_naive(const Dataset& references, const KernelOptions& options) {
    if (has_long_steps(options.steps)) return prepare_engine<Stepped>(references, options, options.steps, false);
    return prepare_engine<FullMatrix>(references, options);
}

}  // namespace

const Kernel& naive_kernel() {
    static constexpr Kernel kernel{.name = "naive",
                                   .summary = "The full matrix, as the recurrence reads",
                                   .time = product_of_lengths,
                                   .space = product_of_lengths,
                                   .prepare = prepare_naive,
                                   .any_measure = true,
                                   .any_region = true,
                                   .any_steps = true};
    return kernel;
}

}  // namespace sketchwarp
