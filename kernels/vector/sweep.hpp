// DTW with one reference a lane. Each pass over the columns carries several rows in registers.
#pragma once

#include "kernels/vector/lane_cost.hpp"

namespace sketchwarp::SKETCHWARP_ISA {

/// The query's points in the rows of one pass, ready to be compared with columns of references.
template <class Costs, std::size_t Rows>
class QueryRows {
    using T = typename Costs::Lane;
    using V = Vector<T>;
    static constexpr std::size_t per_dimension = Costs::channels_a_dimension;
    static constexpr std::size_t fixed_channels = Costs::fixed_dimensions * per_dimension;

public:
    QueryRows(const Word<T>* query, std::size_t first_row, std::size_t dimensions)
        : any_channels_(dimensions * per_dimension), words_(query + first_row * channels()) {
        if constexpr (fixed_channels > 0) {
            unrolled<Rows * fixed_channels>([&](std::size_t at) { held_[at] = broadcast(at); });
        } else if constexpr (Costs::by_maxima) {
            unrolled<Rows>([&](std::size_t r) {
                held_[r] = V(0);
                for (std::size_t c = 0; c < channels(); ++c) held_[r] += broadcast(r * channels() + c);
            });
        }
    }

    std::size_t channels() const { return fixed_channels > 0 ? fixed_channels : any_channels_; }

    void costs_to(const T* column, V (&costs)[Rows]) const {
        const auto channel = [&](std::size_t c) { return V::load_aligned(column + c * V::size); };
        const auto term = [&](std::size_t r, std::size_t first) {
            const std::size_t at = r * channels() + first;
            return Costs::term([&](std::size_t c) { return fixed_channels > 0 ? held_[at + c] : broadcast(at + c); },
                               [&](std::size_t c) { return channel(first + c); });
        };
        V column_sum = channel(0);
        unrolled<Rows>([&](std::size_t r) { costs[r] = term(r, 0); });
        const std::size_t count = channels();
#pragma GCC unroll 3
        for (std::size_t first = per_dimension; first < count; first += per_dimension) {
            if constexpr (Costs::by_maxima) column_sum += channel(first);
            unrolled<Rows>([&](std::size_t r) { costs[r] = Costs::add_term(costs[r], term(r, first)); });
        }
        unrolled<Rows>([&](std::size_t r) {
            costs[r] = Costs::by_maxima ? costs[r] + costs[r] - column_sum - held_[r] : Costs::finish(costs[r]);
        });
    }

private:
    V broadcast(std::size_t at) const { return as<T>(Vector<Word<T>>(words_[at])); }

    std::size_t any_channels_;
    const Word<T>* words_;
    /// Every value, if they are few enough for registers; else each row's sum, if the cost wants it.
    V held_[Rows * (fixed_channels > 0 ? fixed_channels : 1)];
};

template <class Costs, bool Fenced>
class Sweeper {
    using T = typename Costs::Lane;
    using V = Vector<T>;
    static constexpr std::size_t lanes = V::size;
    static constexpr std::size_t rows_a_pass = 4;
    static_assert(rows_a_pass <= fence_margin);

public:
    explicit Sweeper(const Sweep<T>& job) : job_(job) {}

    [[gnu::flatten]] SweepOutcome run() {
        for (std::size_t j = 1; j <= job_.block.longest; ++j) V(far<T>).store_aligned(job_.row + j * lanes);
        V(0).store_aligned(job_.row);

        std::size_t i = 0;
        for (; i + rows_a_pass <= job_.rows; i += rows_a_pass) {
            if (!pass<rows_a_pass>(i)) return {0, vectors_};
        }
        if ((job_.rows - i) & 2) {
            pass<2>(i);
            i += 2;
        }
        if (i < job_.rows) pass<1>(i);
        return {collect_hits(), vectors_};
    }

private:
    /// Slot j + 1 of the row holds column j; slot 0 is the border.
    V column(std::size_t j) const { return V::load_aligned(job_.row + (j + 1) * lanes); }

    std::uint64_t alive(V cells) const { return lane_bits(xsimd::min(cells, V(job_.threshold)) == cells); }

    /// Computes rows i to i + Rows - 1. Returns whether any lane is still alive.
    template <std::size_t Rows>
    bool pass(std::size_t i) {
        const QueryRows<Costs, Rows> query(job_.query, i, job_.dimensions);
        const std::size_t channels = query.channels();
        const std::size_t begin = greater(live_begin_, i - lesser(i, job_.reach.below));
        const std::size_t end = lesser(job_.block.longest, i + Rows + job_.reach.above);
        if (begin >= end) return false;
        // From here on nothing alive comes down from the row above, so the pass may stop at a dead column.
        const std::size_t tail = job_.pruning == Pruning::columns ? live_end_ + Rows : end;

        const T* values = job_.block.values + begin * channels * lanes;
        const T* fence = Fenced ? job_.fence + (begin + job_.reach.below + fence_margin - i) * lanes : nullptr;
        T* slot = job_.row + begin * lanes;
        V corner = V::load_aligned(slot);
        V(far<T>).store_aligned(slot);
        V left[Rows];
        unrolled<Rows>([&](std::size_t r) { left[r] = V(far<T>); });
        V least(far<T>);
        const int shift = static_cast<int>(job_.shift);

        std::size_t j = begin;
        while (j < end) {
            V costs[Rows];
            query.costs_to(values, costs);

            slot += lanes;
            V up = V::load_aligned(slot);
            V diagonal = corner;
            corner = up;
            unrolled<Rows>([&](std::size_t r) {
                V cost = costs[r];
                if constexpr (Costs::of_boxes) cost = shift_right(cost, shift);
                if constexpr (Fenced) cost = xsimd::max(cost, V::load_aligned(fence - r * lanes));
                up = Costs::add(cost, least_of(least_of(diagonal, up), left[r]));
                diagonal = left[r];
                left[r] = up;
            });
            up.store_aligned(slot);
            if constexpr (std::is_integral_v<T>) least = xsimd::min(least, up);

            values += channels * lanes;
            if constexpr (Fenced) fence += lanes;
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

    /// Each lane's distance stands at its own length.
    std::size_t collect_hits() const {
        std::size_t count = 0;
        const std::uint64_t used = ~std::uint64_t{0} >> (64 - job_.block.used_lanes);
        for (std::size_t j = greater(live_begin_, job_.block.shortest - 1); j < live_end_; ++j) {
            for (std::uint64_t bits = alive(column(j)) & used; bits != 0; bits &= bits - 1) {
                const auto lane = static_cast<std::uint32_t>(__builtin_ctzll(bits));
                job_.hits[count] = {lane, job_.row[(j + 1) * lanes + lane]};
                count += job_.block.lengths[lane] == j + 1;
            }
        }
        return count;
    }

    const Sweep<T> job_;
    /// Outside these columns the row is dead in every lane. A dead cell may be stale, which is harmless: whatever
    /// comes of it is dead too.
    std::size_t live_begin_ = 0;
    std::size_t live_end_ = 0;
    std::size_t vectors_ = 0;
};

template <class T, bool Boxes>
SweepOutcome sweep(const Sweep<T>& job) {
    return with_lane_cost<T, Boxes>(job.cost, job.dimensions, [&]<class Costs>(Costs) {
        if constexpr (!Boxes) {
            if (job.fence != nullptr) return Sweeper<Costs, true>(job).run();
        }
        return Sweeper<Costs, false>(job).run();
    });
}

}  // namespace sketchwarp::SKETCHWARP_ISA
