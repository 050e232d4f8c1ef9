#include "core/finite.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "core/fail.hpp"

namespace sketchwarp {

// Both loops work on the bits of the doubles and gather their verdict in the top one, a form that compilers vectorise.

bool all_finite(std::span<const double> values) {
    constexpr std::uint64_t exponent_unit = std::uint64_t{1} << 52;
    constexpr std::uint64_t exponent_bits = 0x7ff * exponent_unit;
    std::uint64_t verdict = 0;
    for (const double value : values) verdict |= (std::bit_cast<std::uint64_t>(value) & exponent_bits) + exponent_unit;
    return verdict >> 63 == 0;
}

bool all_between_zero_and(std::span<const double> values, double highest) {
    std::uint64_t verdict = 0;
    for (const double value : values) {
        const auto bits = std::bit_cast<std::uint64_t>(value + 0.0);  // The sum turns -0 into 0.
        verdict |= bits | (std::bit_cast<std::uint64_t>(highest) - bits);
    }
    return verdict >> 63 == 0;
}

std::span<const double> without_padding(std::span<const double> values, std::size_t dimensions) {
    std::size_t size = values.size();
    while (size > 0 && std::isnan(values[size - 1])) --size;
    return values.first(std::min(values.size(), (size + dimensions - 1) / dimensions * dimensions));
}

void require_finite_points(std::span<const double> values, std::size_t dimensions, std::size_t index) {
    if (values.empty()) fail("series {} has no points", index);
    if (dimensions == 0 || values.size() % dimensions != 0) {
        fail("series {} has {} values, which are not whole points of {} dimensions", index, values.size(), dimensions);
    }
    if (all_finite(values)) return;
    const auto bad = std::ranges::find_if(values, [](double value) { return !std::isfinite(value); });
    fail("series {} has {} at position {}", index, std::isnan(*bad) ? "a NaN" : "an infinity",
         (bad - values.begin()) / dimensions);
}

}  // namespace sketchwarp
