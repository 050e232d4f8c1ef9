// A sum that overflowed says nothing about which of two series is the nearer, so it is neither ranked nor printed.
#pragma once

#include <cmath>
#include <limits>
#include <string_view>

#include "sketchwarp/error.hpp"
#include "sketchwarp/options.hpp"

namespace sketchwarp {

/// The greatest sum of point costs that no overflow can have changed.
///
/// A euclidean cost of 2^512 or more becomes infinite, as its square overflows. The path then takes a detour, which may
/// be finite and yet wrong. A sum below 2^512 beats every path through such a cell, so it is right.
constexpr double greatest_sum(Cost cost) {
    return cost == Cost::euclidean ? 0x1.fffffffffffffp511 : std::numeric_limits<double>::max();
}

/// Where a pair may have no path, infinity is taken to mean that.
inline bool has_overflowed(double sum, const Distance& distance) {
    return !(sum <= greatest_sum(distance.cost)) && !(distance.may_lack_path() && std::isinf(sum));
}

/// A sum above `greatest_sum`. A caller that has better names for the two series may catch it and throw another.
class Overflow : public Error {
public:
    Overflow(std::string_view first, std::string_view second);
};

}  // namespace sketchwarp
