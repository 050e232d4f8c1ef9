#include "elastic/engines/full_matrix.hpp"

#include "core/fail.hpp"
#include "elastic/engines/memory.hpp"
#include "elastic/rules.hpp"

namespace sketchwarp {
namespace {

/// The cells outside the band are left as they are.
void fill_matrix(const Pair& pair, auto rule, auto cost, double* cells) {
    const auto& [a, b, band, cutoff] = pair;
    const auto D = [cells, n = band.n](std::size_t i, std::size_t j) -> double& { return cells[i * (n + 1) + j]; };

    for (std::size_t i = 0; i <= band.below; ++i) D(i, 0) = rule.border(i);
    for (std::size_t j = 0; j <= band.above; ++j) D(0, j) = rule.border(j);
    for (std::size_t i = 0; i < band.m; ++i) {
        for (std::size_t j = band.begin(i); j < band.end(i); ++j)
            D(i + 1, j + 1) = rule.cell(D(i, j), D(i, j + 1), D(i + 1, j), At{cost(a.point(i), b.point(j))});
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
    with_rule_and_cost(recurrence_, [&](auto rule, auto cost) { fill_matrix(pair, rule, cost, cells_.data()); });
    work.cells += pair.band.cells();
    ++work.completed;
    note_memory(work, cells_);
    return cells_.back();
}

}  // namespace sketchwarp
