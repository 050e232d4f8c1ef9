#include "search/arguments.hpp"

#include "core/fail.hpp"
#include "core/finite.hpp"

namespace sketchwarp {

KernelOptions resolve(const Options& options, Cost default_cost) {
    return {options.cost.value_or(default_cost), options.window, choose_isa(options.isa)};
}

void require_valid_k(std::size_t k, std::size_t references) {
    if (k == 0) fail<UsageError>("k must be at least 1");
    if (k > references) fail<UsageError>("k = {} is more than the {} references", k, references);
}

void require_same_dimensions(std::size_t first, std::size_t second) {
    if (first != second)
        fail("mismatched dimensions: points of {} cannot be compared with points of {}", first, second);
}

void require_valid_pair(Series a, Series b) {
    require_same_dimensions(a.dimensions, b.dimensions);
    require_finite_points(a.values, a.dimensions, 0);
    require_finite_points(b.values, b.dimensions, 1);
}

std::vector<Series> views_of(const Dataset& data) {
    std::vector<Series> views(data.size());
    for (std::size_t index = 0; index < views.size(); ++index) views[index] = data[index];
    return views;
}

}  // namespace sketchwarp
