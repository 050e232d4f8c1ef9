#include "search/checks.hpp"

#include "core/fail.hpp"

namespace sketchwarp {

KernelOptions resolve(const Options& options, Cost default_cost) {
    return {options.cost.value_or(default_cost), options.window, choose_isa(options.isa)};
}

void require_same_dimensions(std::size_t first, std::size_t second) {
    if (first != second)
        fail("mismatched dimensions: points of {} cannot be compared with points of {}", first, second);
}

}  // namespace sketchwarp
