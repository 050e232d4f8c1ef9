#include "core/finite.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"

namespace sketchwarp {

void require_finite_points(std::span<const double> values, std::size_t dimensions, std::size_t index) {
    if (values.empty()) fail("series {} has no points", index);
    if (dimensions == 0 || values.size() % dimensions != 0) {
        fail("series {} has {} values, which are not whole points of {} dimensions", index, values.size(), dimensions);
    }
    const auto bad = std::ranges::find_if(values, [](double value) { return !std::isfinite(value); });
    if (bad == values.end()) return;
    fail("series {} has {} at position {}", index, std::isnan(*bad) ? "a NaN" : "an infinity",
         (bad - values.begin()) / dimensions);
}

}  // namespace sketchwarp
