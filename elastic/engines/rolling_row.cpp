#include "elastic/engines/rolling_row.hpp"

#include <utility>

#include "elastic/engines/memory.hpp"
#include "elastic/pair_cells.hpp"

namespace sketchwarp {
namespace {

/// The row comes full of infinities.
template <bool Abandons>
void roll_row(Band band, double cutoff, auto cell, double* row, Work& work) {
    row[0] = cell.origin();
    for (std::size_t i = 0; i < band.m; ++i) {
        const std::size_t begin = band.begin(i);
        const std::size_t end = band.end(i);
        double diagonal = std::exchange(row[begin], infinity);
        double left = infinity;
        double least = infinity;
        for (std::size_t j = begin; j < end; ++j) {
            const double up = row[j + 1];
            left = cell(diagonal, up, left, i, j);
            row[j + 1] = left;
            diagonal = up;
            if constexpr (Abandons) least = std::min(least, left);
        }
        work.cells += end - begin;
        if (Abandons && least > cutoff) {
            ++work.abandoned;
            return;
        }
    }
    ++work.completed;
}

}  // namespace

template <bool Abandons>
std::span<const double> RollingRow<Abandons>::last_row(const Pair& pair, Work& work) {
    row_.assign(pair.band.n + 1, infinity);
    note_memory(work, row_);
    rule_.on(pair.a, pair.b, [&](auto cell) { roll_row<Abandons>(pair.band, pair.cutoff, cell, row_.data(), work); });
    return std::span(row_).subspan(1);
}

template class RollingRow<false>;
template class RollingRow<true>;

}  // namespace sketchwarp
