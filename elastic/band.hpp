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
///
/// With a slope it is Itakura's parallelogram instead, and `below` and `above` allow everything.
struct Band {
    std::size_t m = 0;
    std::size_t n = 0;
    std::size_t below = 0;
    std::size_t above = 0;
    double slope = 0;
    /// The parallelogram is rounded along the first series, so it must know if that now gives the columns.
    bool is_turned = false;

    static Band of(const Window& window, std::size_t m, std::size_t n) {
        const std::size_t radius = window.radius(m, n);
        const std::size_t shorter = std::min(m, n);
        return {m, n, std::min(radius + m - shorter, m - 1), std::min(radius + n - shorter, n - 1), window.slope()};
    }

    /// Row i has the columns from `begin` up to, but without, `end`. Neither ever falls as i rises.
    std::size_t begin(std::size_t i) const { return slope > 0 ? slanted_edge(i, false) : i > below ? i - below : 0; }
    std::size_t end(std::size_t i) const { return slope > 0 ? slanted_edge(i, true) : std::min(n, i + above + 1); }

    /// The band of the same pair in the other order.
    Band transposed() const { return {n, m, above, below, slope, slope > 0 && !is_turned}; }

    /// Whether single steps lead from the first cell to the last. The engines of rules need that, and only a
    /// parallelogram may lack it.
    bool is_connected() const;

    std::size_t cells() const {
        const auto triangle = [](std::size_t side) { return side * (side + 1) / 2; };
        return slope > 0 ? slanted_cells() : m * n - triangle(m - 1 - below) - triangle(n - 1 - above);
    }

    bool operator==(const Band&) const = default;

private:
    std::size_t slanted_edge(std::size_t i, bool is_end) const;
    std::size_t slanted_cells() const;
};

}  // namespace sketchwarp
