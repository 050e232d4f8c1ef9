#pragma once

#include <algorithm>
#include <cstddef>

#include "sketchwarp/options.hpp"

namespace sketchwarp {

/// The region of an m by n matrix that a window allows: -below <= j - i <= above, counting from 0. For m = 3, n = 5 and
/// a radius of 1, `below` is 1 and `above` is 3:
///
///     x x x x .
///     x x x x x
///     . x x x x
struct Band {
    std::size_t m = 0;
    std::size_t n = 0;
    std::size_t below = 0;
    std::size_t above = 0;

    static Band of(const Window& window, std::size_t m, std::size_t n) {
        const std::size_t radius = window.radius(m, n);
        const std::size_t shorter = std::min(m, n);
        return {m, n, std::min(radius + m - shorter, m - 1), std::min(radius + n - shorter, n - 1)};
    }

    /// Row i has the columns from `begin` up to, but without, `end`.
    std::size_t begin(std::size_t i) const { return i > below ? i - below : 0; }
    std::size_t end(std::size_t i) const { return std::min(n, i + above + 1); }

    /// The band of the same pair in the other order.
    Band transposed() const { return {n, m, above, below}; }

    bool is_full() const { return below == m - 1 && above == n - 1; }

    std::size_t cells() const {
        const auto triangle = [](std::size_t side) { return side * (side + 1) / 2; };
        return m * n - triangle(m - 1 - below) - triangle(n - 1 - above);
    }

    bool operator==(const Band&) const = default;
};

}  // namespace sketchwarp
