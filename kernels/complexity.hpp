// What kernels cost in theory.
#pragma once

#include <algorithm>

#include "sketchwarp/kernel.hpp"

namespace sketchwarp {

inline constexpr Complexity product_of_lengths{"O(mn)", [](double m, double n) { return m * n; }};
inline constexpr Complexity at_most_product_of_lengths{"O(mn)", product_of_lengths.growth, true};
inline constexpr Complexity shorter_length{"O(min(m,n))", [](double m, double n) { return std::min(m, n); }};
inline constexpr Complexity at_most_sum_of_lengths{"O(m+n)", [](double m, double n) { return m + n; }, true};

}  // namespace sketchwarp
