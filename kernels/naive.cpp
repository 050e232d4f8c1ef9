// The oracle. It reads like the recurrence and is never optimised.
#include "core/fail.hpp"
#include "kernels/pairwise.hpp"

namespace sketchwarp {
namespace {

constexpr std::size_t max_cells = std::size_t{1} << 30;  // 8 GiB

struct FullMatrix {
    std::vector<double> cells;

    double operator()(const Pair& pair, auto cost, Work& work) {
        const std::size_t m = pair.band.m;
        const std::size_t n = pair.band.n;
        if (m > max_cells / n) {
            fail("lengths {} and {} are over the naive kernel's limit of {} cells; use another kernel", m, n,
                 max_cells);
        }
        cells.assign((m + 1) * (n + 1), infinity);
        const auto D = [&](std::size_t i, std::size_t j) -> double& { return cells[i * (n + 1) + j]; };

        D(0, 0) = 0;
        for (std::size_t i = 0; i < m; ++i) {
            for (std::size_t j = pair.band.begin(i); j < pair.band.end(i); ++j) {
                D(i + 1, j + 1) =
                    cost(pair.a.point(i), pair.b.point(j)) + std::min({D(i, j), D(i, j + 1), D(i + 1, j)});
            }
        }

        work.cells += pair.band.cells();
        ++work.completed;
        note_memory(work, cells);
        return D(m, n);
    }
};

}  // namespace

const Kernel& naive_kernel() {
    static constexpr Kernel kernel{.name = "naive",
                                   .summary = "The full matrix, as the recurrence reads",
                                   .time = product_of_lengths,
                                   .space = product_of_lengths,
                                   .prepare = prepare_pairwise<FullMatrix>};
    return kernel;
}

}  // namespace sketchwarp
