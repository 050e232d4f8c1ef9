#pragma once

#include <concepts>
#include <type_traits>

namespace sketchwarp {

/// Rounds up. The count is not negative, and the divisor is positive.
template <std::integral T>
constexpr T divided_up(T count, std::type_identity_t<T> divisor) {
    return (count + divisor - 1) / divisor;
}

}  // namespace sketchwarp
