#include "search/arguments.hpp"

#include "core/fail.hpp"
#include "core/finite.hpp"
#include "kernels/registry.hpp"

namespace sketchwarp {

KernelOptions resolve(const Options& options, Dataset::Kind first, Dataset::Kind second) {
    auto [measure, cost, window, steps, normalised, independent, weights] = Distance::of(options, first, second);
    return {cost,       window,      choose_isa(options.isa), measure,           steps,
            normalised, independent, std::move(weights),      options.expected_k};
}

const Kernel& kernel_of(const Options& options) {
    if (options.own_kernel) return *options.own_kernel;
    return options.kernel == "auto" ? auto_kernel() : find_kernel(options.kernel);
}

void require_valid_k(std::size_t k, std::size_t references, std::string_view what) {
    if (k == 0) fail<UsageError>("k must be at least 1");
    if (k > references) fail<UsageError>("k = {} is more than the {} {}", k, references, what);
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

}  // namespace sketchwarp
