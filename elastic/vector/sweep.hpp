// One query against a block of references, one in each lane.
//
// A cell needs the cell to its left, so one matrix cannot be computed a row at a time in a vector. But the matrices of
// different references need nothing of each other. So this is the plain loop over rows and columns, in which each value
// is a vector: lane 5 of cell (i, j) belongs to the query's matrix against reference 5.
//
// One row of cells is kept in memory. A pass goes once over the columns and computes 4 rows, of which the first 3 never
// leave the registers.
//
// A cell is alive if it is at most the cutoff, and otherwise dead. The lanes' bands differ when their lengths do, so
// the sweep covers them all, and a fence makes a cell infinite in the lanes whose band it is outside.
#pragma once

#include "elastic/vector/pass_points.hpp"

namespace sketchwarp::SKETCHWARP_ISA {

/// Without `HeedsFence`, which costs a branch in each column, the job must have no fence.
template <class Rule, class Costs, bool HeedsFence = true>
class BlockSweeper {
    using T = typename Costs::Lane;
    using V = Vector<T>;
    static constexpr std::size_t lanes = V::size;
    static constexpr bool is_dtw = requires { Costs::channels_per_dimension; };
    /// In many dimensions, three sums for each of 4 rows would not stay in registers.
    static constexpr std::size_t rows_per_pass = Rule::traits.aside_uses_gap && Costs::fixed_dimensions == 0 ? 2 : 4;
    static_assert(rows_per_pass <= fence_margin);

public:
    BlockSweeper(Rule rule, const BlockJob<T>& job, Costs costs = {}) : rule_(rule), costs_(costs), job_(job) {}

    [[gnu::flatten, gnu::noinline]] BlockOutcome run() {
        for (std::size_t j = 1; j <= job_.block.longest; ++j) V(unreachable<T>).store_aligned(job_.row + j * lanes);
        At<Cells<T>> first[1];
        PassPoints<Rule, Costs, 1>(job_, 0, costs_, job_.no_values).advance(job_.block.values, first);
        Rule::origin(first[0].cost).lanes.store_aligned(job_.row);

        std::size_t i = 0;
        for (; i + rows_per_pass <= job_.rows; i += rows_per_pass) {
            if (!pass<rows_per_pass>(i)) return {0, vectors_};
        }
        // A pass of one row waits for each cell in turn, unless the costs of many dimensions keep the core busy.
        if constexpr (is_dtw && Costs::fixed_dimensions > 0) {
            if (i + 2 <= job_.rows) {
                pass<2>(i);
                i += 2;
            }
        }
        for (; i < job_.rows; ++i) pass<1>(i);
        return {collect_results(), vectors_};
    }

private:
    /// Slot j + 1 of the row holds column j; slot 0 is the border.
    V column(std::size_t j) const { return V::load_aligned(job_.row + (j + 1) * lanes); }

    /// A bit for each lane that is at most the threshold. Before AVX-512, x86 has no such comparison of unsigned lanes.
    std::uint64_t alive(V cells) const { return lane_bits(xsimd::min(cells, V(job_.threshold)) == cells); }

    /// Computes rows i to i + Rows - 1. Returns whether any lane is still alive.
    template <std::size_t Rows>
    bool pass(std::size_t i) {
        const std::size_t channels = PassPoints<Rule, Costs, Rows>::channels_of(costs_, job_);
        // Paths never go left, so below the dead columns at the start of a row all is dead.
        const std::size_t begin = greater(live_begin_, i - lesser(i, job_.reach.below));
        const std::size_t end = lesser(job_.block.longest, i + Rows + job_.reach.above);
        if (begin >= end) return false;
        // What is alive in the row above moves right by one column a row, on diagonal steps. So from `tail` on, cells
        // live only by their left neighbours, and all that follows a dead column is dead.
        const std::size_t tail = job_.pruning == Pruning::columns ? live_end_ + Rows : end;

        const T* values = job_.block.values + begin * channels * lanes;
        // The fence has a vector for each diagonal j - i, from -(reach.below + fence_margin) on. This is that of cell
        // (i, begin), and the cell below it is one diagonal back.
        const T* fence = job_.fence;
        if (fence != nullptr) fence += (begin + job_.reach.below + fence_margin - i) * lanes;
        PassPoints<Rule, Costs, Rows> query(job_, i, costs_, begin == 0 ? job_.no_values : values - channels * lanes);
        const T* by_offset =
            UsesOffsets<Rule> ? job_.by_offset + (static_cast<std::ptrdiff_t>(begin) - static_cast<std::ptrdiff_t>(i)) *
                                                     std::ptrdiff_t{lanes}
                              : nullptr;
        T* slot = job_.row + begin * lanes;
        // The cell above and to the left of the pass's next column.
        V corner = V::load_aligned(slot);
        V(unreachable<T>).store_aligned(slot);
        V left[Rows];
        unrolled<Rows>([&](std::size_t r) { left[r] = V(unreachable<T>); });
        V least(unreachable<T>);

        std::size_t j = begin;
        while (j < end) {
            At<Cells<T>> at_rows[Rows];
            query.advance(values, at_rows);
            const bool is_fenced = HeedsFence && job_.fence != nullptr;

            slot += lanes;
            V up = V::load_aligned(slot);
            V diagonal = corner;
            corner = up;
            // Down the column, each new cell is the next one's `up`, and its `left` the next one's `diagonal`.
            unrolled<Rows>([&](std::size_t r) {
                At<Cells<T>>& at = at_rows[r];
                if constexpr (UsesOffsets<Rule>) at.by_offset = V::load_aligned(by_offset - r * lanes);
                const auto close = [&](V& cells) {
                    if (is_fenced) cells = xsimd::max(cells, V::load_aligned(fence - r * lanes));
                };
                // Closing the cost, where that is enough, keeps the next cell from waiting for it.
                if constexpr (Rule::traits.fixed_steps) close(at.cost.lanes);
                up = rule_.cell(Cells<T>(diagonal), Cells<T>(up), Cells<T>(left[r]), at).lanes;
                if constexpr (!Rule::traits.fixed_steps) close(up);
                diagonal = left[r];
                left[r] = up;
            });
            up.store_aligned(slot);
            if constexpr (std::is_integral_v<T>) least = xsimd::min(least, up);

            values += channels * lanes;
            if (is_fenced) fence += lanes;
            if constexpr (UsesOffsets<Rule>) by_offset += lanes;
            if (++j >= tail) [[unlikely]] {
                unrolled<Rows>([&](std::size_t r) { up = xsimd::min(up, left[r]); });
                if (!alive(up)) break;
            }
        }
        vectors_ += (j - begin) * Rows;
        live_begin_ = begin;
        live_end_ = j;

        if (job_.pruning == Pruning::none) return true;
        if (std::is_integral_v<T> && job_.pruning == Pruning::rows) return alive(least) != 0;
        while (live_begin_ < live_end_ && !alive(column(live_begin_))) ++live_begin_;
        while (live_begin_ < live_end_ && !alive(column(live_end_ - 1))) --live_end_;
        return live_begin_ < live_end_;
    }

    /// In the last row, the distance to a reference of n points is its lane of column n - 1.
    std::size_t collect_results() const {
        std::size_t count = 0;
        const std::uint64_t used = ~std::uint64_t{0} >> (64 - job_.block.used_lanes);
        for (std::size_t j = greater(live_begin_, job_.block.shortest - 1); j < live_end_; ++j) {
            for (std::uint64_t bits = alive(column(j)) & used; bits != 0; bits &= bits - 1) {
                const auto lane = static_cast<std::uint32_t>(__builtin_ctzll(bits));
                // Writing every live lane, and counting only those that end here, needs no branch.
                job_.results[count] = {lane, job_.row[(j + 1) * lanes + lane]};
                count += job_.block.lengths[lane] == j + 1;
            }
        }
        return count;
    }

    const Rule rule_;
    const Costs costs_;
    const BlockJob<T> job_;
    /// Outside these columns the row is dead in every lane. A cell there may be left from an earlier row, which is
    /// harmless: it is dead, and so is whatever comes of it.
    std::size_t live_begin_ = 0;
    std::size_t live_end_ = 0;
    std::size_t vectors_ = 0;
};

}  // namespace sketchwarp::SKETCHWARP_ISA
