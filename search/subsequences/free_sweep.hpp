// DTW with a free start, a column at a time, with a different part of the recording in each lane. The same lines run
// on a double, which is one lane.
#pragma once

#include <cstddef>
#include <limits>

#include "elastic/point_cost.hpp"

namespace sketchwarp::subsequences {

/// The pattern gives the rows, and the recording the columns. All arrays but the pattern have a value for each lane.
struct FreeJob {
    const double* pattern = nullptr;
    std::size_t m = 0;
    AnyPointCost cost{};
    /// A cell above this is dead, and may hold any value above it. It is finite.
    double cutoff = 0;

    /// The columns' points, with an infinity for each value of a gap, and the position of the first.
    const double* points = nullptr;
    std::size_t columns = 0;
    const double* position = nullptr;

    /// The column before the first, which becomes the last: for each row a sum, and then the start of its path.
    double* column = nullptr;
    /// Receives the same pair from the last row of each column.
    double* ends = nullptr;
};

template <class Lanes, class Point>
class FreeSweeper {
public:
    static void run(const FreeJob& job, Point cost) {
        FreeSweeper sweeper(job, cost);
        std::size_t j = 0;
        for (; j + width <= job.columns; j += width) sweeper.template sweep<width>(j);
        for (; j < job.columns; ++j) sweeper.template sweep<1>(j);
    }

private:
    /// Columns that advance together, so that a cell need not wait for the one above it.
    static constexpr std::size_t width = 4;
    static constexpr double unreached = std::numeric_limits<double>::infinity();

    struct Cell {
        Lanes sum;
        Lanes start;
    };

    FreeSweeper(const FreeJob& job, Point cost)
        : job_(job), cost_(cost), column_(reinterpret_cast<Cell*>(job.column)), live_rows_(job.m) {}

    /// The first wins a tie.
    [[gnu::always_inline]] static Cell better(Cell first, Cell second) {
        if constexpr (sizeof(Lanes) == sizeof(double))
            return second.sum < first.sum ? second : first;
        else
            return {min(first.sum, second.sum), select(second.sum < first.sum, second.start, first.start)};
    }

    [[gnu::always_inline]] bool is_live(Lanes sums) const {
        if constexpr (sizeof(Lanes) == sizeof(double))
            return sums <= job_.cutoff;
        else
            return any(sums <= Lanes(job_.cutoff));
    }

    template <std::size_t Width>
    void sweep(std::size_t j) {
        const Lanes* const points = reinterpret_cast<const Lanes*>(job_.points) + j * cost_.dimensions();
        const Lanes position = *reinterpret_cast<const Lanes*>(job_.position);
        const double* const pattern = job_.pattern;
        const std::size_t m = job_.m;
        Cell* const column = column_;

        // Above the first row, a path may start in any column for nothing.
        Cell above[Width];
        for (std::size_t c = 0; c < Width; ++c) above[c] = {Lanes(0.0), position + Lanes(static_cast<double>(j + c))};
        Cell corner{Lanes(unreached), position};

        std::size_t i = 0;
        for (const std::size_t live_rows = live_rows_; i < m; ++i) {
            const double* const point = pattern + i * cost_.dimensions();
            Cell diagonal = corner;
            Cell left = corner = column[i];
#pragma GCC unroll 4
            for (std::size_t c = 0; c < Width; ++c) {
                // Paths never cross, so the one from above starts latest, and the one from the left earliest.
                const Cell before = better(better(above[c], diagonal), left);
                const Lanes* const own = points + c * cost_.dimensions();
                diagonal = above[c];
                left = above[c] = {cost_.of([&](std::size_t d) { return Lanes(point[d]) - own[d]; }) + before.sum,
                                   before.start};
            }
            column[i] = left;
            if (i < live_rows) continue;
            Cell least = above[0];
            for (std::size_t c = 1; c < Width; ++c) least = better(least, above[c]);
            if (!is_live(least.sum)) break;
        }

        Cell* const ends = reinterpret_cast<Cell*>(job_.ends) + j;
        for (std::size_t c = 0; c < Width; ++c) ends[c] = above[c];
        live_rows_ = i < m ? i + 1 : m;
        while (live_rows_ > 0 && !is_live(column[live_rows_ - 1].sum)) --live_rows_;
    }

    const FreeJob& job_;
    Point cost_;
    Cell* column_;
    /// The cells of the column from this row on are dead in every lane.
    std::size_t live_rows_;
};

}  // namespace sketchwarp::subsequences
