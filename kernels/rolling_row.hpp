#pragma once

#include <utility>

#include "kernels/pairwise.hpp"

namespace sketchwarp {

/// DTW in one row, as long as the shorter series. Every path crosses every row and costs are not negative, so with
/// `Abandons` it stops at a row that lies wholly above the cutoff.
template <bool Abandons>
struct RollingRow {
    /// row[j + 1] is column j; row[0] is the border.
    std::vector<double> row;

    double operator()(const Pair& pair, auto cost, Work& work) { return sweep(pair.longer_first(), cost, work); }

    /// Leaves the last row in `row`.
    double sweep(const Pair& pair, auto cost, Work& work) {
        const auto [a, b, band, cutoff] = pair;
        row.assign(band.n + 1, infinity);
        row[0] = 0;
        note_memory(work, row);

        for (std::size_t i = 0; i < band.m; ++i) {
            const std::size_t begin = band.begin(i);
            const std::size_t end = band.end(i);
            double diagonal = std::exchange(row[begin], infinity);
            double left = infinity;
            double least = infinity;
            for (std::size_t j = begin; j < end; ++j) {
                const double up = row[j + 1];
                left = cost(a.point(i), b.point(j)) + std::min(std::min(diagonal, up), left);
                row[j + 1] = left;
                diagonal = up;
                if constexpr (Abandons) least = std::min(least, left);
            }
            work.cells += end - begin;
            if (Abandons && least > cutoff) {
                ++work.abandoned;
                return infinity;
            }
        }
        ++work.completed;
        return row[band.n];
    }
};

}  // namespace sketchwarp
