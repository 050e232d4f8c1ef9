#include "elastic/engines/full_matrix.hpp"

#include "core/fail.hpp"
#include "elastic/engines/memory.hpp"
#include "elastic/pair_cells.hpp"

namespace sketchwarp {
namespace {

/// The cells outside the band are left as they are.
void fill_matrix(Band band, auto cell, double* cells) {
    const auto D = [cells, n = band.n](std::size_t i, std::size_t j) -> double& { return cells[i * (n + 1) + j]; };

    D(0, 0) = cell.origin();
    for (std::size_t i = 0; i < band.m; ++i) {
        for (std::size_t j = band.begin(i), end = band.end(i); j < end; ++j)
            D(i + 1, j + 1) = cell(D(i, j), D(i, j + 1), D(i + 1, j), i, j);
    }
}

}  // namespace

double FullMatrix::distance(const Pair& pair, Work& work) {
    constexpr std::size_t max_cells = std::size_t{1} << 30;
    const std::size_t m = pair.band.m;
    const std::size_t n = pair.band.n;
    if (m > max_cells / n)
        fail("lengths {} and {} are over the naive kernel's limit of {} cells; use another kernel", m, n, max_cells);

    width_ = n + 1;
    cells_.assign((m + 1) * width_, infinity);
    rule_.on<false>(pair.a, pair.b, [&](auto cell) { fill_matrix(pair.band, cell, cells_.data()); });
    work.cells += pair.band.cells();
    ++work.completed;
    note_memory(work, cells_);
    return cells_.back();
}

}  // namespace sketchwarp
