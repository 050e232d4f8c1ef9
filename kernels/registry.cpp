#include "kernels/registry.hpp"

#include <array>
#include <vector>

#include "core/text.hpp"

namespace sketchwarp {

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
