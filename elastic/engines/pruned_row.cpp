#include "elastic/engines/pruned_row.hpp"

#include "elastic/engines/memory.hpp"
#include "elastic/pair_cells.hpp"

namespace sketchwarp {
namespace {

double prune_rows(const Band& band, double cutoff, auto cell, double* row, Work& work) {
    // Only row[live_begin, live_end) can be alive; the rest is left from earlier rows.
    row[0] = cell.origin();
    std::size_t live_begin = 0;
    std::size_t live_end = 1;
    for (std::size_t i = 0; i < band.m; ++i) {
        const std::size_t begin = std::max(band.begin(i), std::max<std::size_t>(live_begin, 1) - 1);
        const std::size_t end = band.end(i);

        double diagonal = begin >= live_begin && begin < live_end ? row[begin] : infinity;
        double left = infinity;
        std::size_t j = begin;
        for (; j + 1 < live_end; ++j) {
            const double up = row[j + 1];
            left = cell(diagonal, up, left, i, j);
            row[j + 1] = left;
            diagonal = up;
        }
        // Past the live cells above, one diagonal step remains, and then only steps to the right.
        if (j < end) {
            left = cell(diagonal, infinity, left, i, j);
            row[++j] = left;
        }
        while (j < end && left <= cutoff) {
            left = cell(infinity, infinity, left, i, j);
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

}  // namespace

double PrunedRow::distance(const Pair& pair, Work& work) {
    if (pair.band.m < pair.band.n) return distance(pair.transposed(), work);
    row_.resize(pair.band.n + 1);
    note_memory(work, row_);
    return rule_.on(pair.a, pair.b,
                    [&](auto cell) { return prune_rows(pair.band, pair.cutoff, cell, row_.data(), work); });
}

}  // namespace sketchwarp
