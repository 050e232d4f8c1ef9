#include <algorithm>
#include <array>
#include <vector>

#include "core/text.hpp"
#include "sketchwarp/kernel.hpp"

// Each entry names a function that returns the descriptor. A new kernel is one more line here.
#define SKETCHWARP_KERNELS(ENTRY) \
    ENTRY(naive_kernel)           \
    ENTRY(rolling_row_kernel)     \
    ENTRY(early_abandon_kernel)   \
    ENTRY(lb_keogh_kernel)        \
    ENTRY(pruned_kernel)          \
    ENTRY(auto_kernel)

namespace sketchwarp {

#define DECLARE(function) const Kernel& function();
SKETCHWARP_KERNELS(DECLARE)

std::span<const Kernel* const> kernels() {
#define ADDRESS(function) &function(),
    static const std::array all{SKETCHWARP_KERNELS(ADDRESS)};
    return all;
}

const Kernel& find_kernel(std::string_view name) {
    std::vector<std::string_view> names;
    for (const Kernel* kernel : kernels()) names.push_back(kernel->name);
    return *kernels()[find_name("kernel", name, names)];
}

}  // namespace sketchwarp
