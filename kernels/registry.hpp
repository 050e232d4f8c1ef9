#pragma once

#include "sketchwarp/kernel.hpp"

// Each entry names a function that returns the descriptor. A new kernel is one more line here.
#define SKETCHWARP_KERNELS(ENTRY) \
    ENTRY(naive_kernel)           \
    ENTRY(rolling_row_kernel)     \
    ENTRY(early_abandon_kernel)   \
    ENTRY(lb_keogh_kernel)        \
    ENTRY(pruned_kernel)          \
    ENTRY(simd_kernel)            \
    ENTRY(simd_pruned_kernel)     \
    ENTRY(simd_pair_kernel)       \
    ENTRY(auto_kernel)

namespace sketchwarp {

#define SKETCHWARP_DECLARE(function) const Kernel& function();
SKETCHWARP_KERNELS(SKETCHWARP_DECLARE)
#undef SKETCHWARP_DECLARE

}  // namespace sketchwarp
