// The oracle. It reads like the recurrence and is never optimised.
#pragma once

#include "core/fail.hpp"
#include "kernels/pairwise.hpp"

namespace sketchwarp {

struct FullMatrix {
    static constexpr std::size_t max_cells = std::size_t{1} << 30;  // 8 GiB

    std::vector<double> cells;

    /// Returns D, where D(i, j) is the distance between the first i points of `a` and the first j of `b`.
    auto fill(const Pair& pair, auto cost) {
        const std::size_t m = pair.band.m;
        const std::size_t n = pair.band.n;
        if (m > max_cells / n) {
            fail("lengths {} and {} are over the naive kernel's limit of {} cells; use another kernel", m, n,
                 max_cells);
        }
        cells.assign((m + 1) * (n + 1), infinity);
        const auto D = [first = cells.data(), n](std::size_t i, std::size_t j) -> double& {
            return first[i * (n + 1) + j];
        };

        D(0, 0) = 0;
        for (std::size_t i = 0; i < m; ++i) {
            for (std::size_t j = pair.band.begin(i); j < pair.band.end(i); ++j) {
                D(i + 1, j + 1) =
                    cost(pair.a.point(i), pair.b.point(j)) + std::min({D(i, j), D(i, j + 1), D(i + 1, j)});
            }
        }
        return D;
    }

    double operator()(const Pair& pair, auto cost, Work& work) {
        const auto D = fill(pair, cost);
        work.cells += pair.band.cells();
        ++work.completed;
        note_memory(work, cells);
        return D(pair.band.m, pair.band.n);
    }
};

}  // namespace sketchwarp
