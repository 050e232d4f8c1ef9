#pragma once

#include <utility>

#include "kernels/pairwise.hpp"

namespace sketchwarp {

/// EAPrunedDTW (Herrmann and Webb, 2021). A cell above the cutoff is dead: no path through it can matter. Each row
/// starts at the first live column of the row before, and ends where nothing alive leads further.
struct PrunedRow {
    /// row[j + 1] is column j; row[0] is the border.
    std::vector<double> row;

    double operator()(const Pair& given, auto cost, Work& work) {
        const auto [a, b, band, cutoff] = given.longer_first();
        row.resize(band.n + 1);
        note_memory(work, row);

        // Only row[live_begin, live_end) can be alive; the rest is stale.
        row[0] = 0;
        std::size_t live_begin = 0;
        std::size_t live_end = 1;
        for (std::size_t i = 0; i < band.m; ++i) {
            const std::size_t begin = std::max(band.begin(i), std::max<std::size_t>(live_begin, 1) - 1);
            const std::size_t end = band.end(i);
            const auto cost_at = [&, point = a.point(i), columns = b](std::size_t j) {
                return cost(point, columns.point(j));
            };

            double diagonal = begin >= live_begin ? row[begin] : infinity;
            double left = infinity;
            std::size_t j = begin;
            for (; j + 1 < live_end; ++j) {
                const double up = row[j + 1];
                left = cost_at(j) + std::min(std::min(diagonal, up), left);
                row[j + 1] = left;
                diagonal = up;
            }
            // Past the live cells above, one diagonal step remains, and then only steps to the right.
            if (j < end) {
                left = cost_at(j) + std::min(diagonal, left);
                row[++j] = left;
            }
            while (j < end && left <= cutoff) {
                left = cost_at(j) + left;
                row[++j] = left;
            }
            work.cells += j - begin;

            live_begin = begin + 1;
            live_end = j + 1;
            while (live_begin < live_end && row[live_begin] > cutoff) ++live_begin;
            while (live_begin < live_end && row[live_end - 1] > cutoff) --live_end;
            if (live_begin == live_end) break;
        }
        const bool reached_the_end = live_begin < live_end && live_end == band.n + 1;
        ++(reached_the_end ? work.completed : work.abandoned);
        return reached_the_end ? row[band.n] : infinity;
    }
};

}  // namespace sketchwarp
