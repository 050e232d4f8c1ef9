// DTW of a single pair. A strip of rows lies across the lanes of several vectors, each row one column behind the row
// above it, so that a step computes an anti-diagonal: at step t, row r is at column t - r.
#pragma once

#include "kernels/vector/lane_cost.hpp"

namespace sketchwarp::SKETCHWARP_ISA {

constexpr std::size_t strip_height = strip_vectors * Vector<double>::size;

template <class Costs>
class StripSweeper {
    using V = Vector<double>;
    static constexpr std::size_t lanes = V::size;
    /// Steps between two looks at the band's edges and at whether anything is alive.
    static constexpr std::ptrdiff_t burst = 8;

public:
    [[gnu::flatten]] static std::ptrdiff_t run(const Strip& given) {
        const Strip job = given;
        const auto last_row = static_cast<std::ptrdiff_t>(job.row_count) - 1;
        State state;
        unrolled<strip_vectors>([&](std::size_t v) {
            state.cells[v] = state.above[v] = V(far<double>);
            state.first_dimension[v] = V::load_aligned(job.rows + v * lanes);
        });
        state.above[0] = shift_in(V(job.row[job.begin - 1]), V(far<double>));

        std::ptrdiff_t t = job.begin;
        for (const std::ptrdiff_t end = job.end + last_row; t < end && (t <= job.live_end || is_alive(job, state));) {
            const std::ptrdiff_t stop = lesser(t + burst, end);
            if (job.row_count == strip_height && t - 2 * last_row >= job.band_first && stop - 1 <= job.band_last) {
                for (; t < stop; ++t) step<false>(job, state, t);
            } else {
                for (; t < stop; ++t) step<true>(job, state, t);
            }
        }
        return t - last_row;
    }

private:
    struct State {
        /// The last anti-diagonal.
        V cells[strip_vectors];
        /// The cells above those, which the next step reaches diagonally.
        V above[strip_vectors];
        V first_dimension[strip_vectors];
    };

    static V cost_at(const Strip& job, const State& state, std::ptrdiff_t t, std::size_t v) {
        const double* const column = job.columns + column_place(t - static_cast<std::ptrdiff_t>(v), job.plane);
        const auto term = [&](std::size_t d, V own) {
            const V other = V::load_unaligned(column + d * strip_vectors * job.plane);
            return Costs::term([&](std::size_t) { return own; }, [&](std::size_t) { return other; });
        };
        V sum = term(0, state.first_dimension[v]);
        const std::size_t dimensions = Costs::fixed_dimensions > 0 ? Costs::fixed_dimensions : job.dimensions;
        for (std::size_t d = 1; d < dimensions; ++d)
            sum += term(d, V::load_aligned(job.rows + d * strip_height + v * lanes));
        return Costs::finish(sum);
    }

    /// Row r is inside the band if band_first <= t - 2r <= band_last.
    static V fenced(const Strip& job, std::ptrdiff_t t, std::size_t v, V cost) {
        alignas(max_vector_bytes) static constexpr double lane[] = {0, 1, 2, 3, 4, 5, 6, 7};
        const V column = V(static_cast<double>(t - static_cast<std::ptrdiff_t>(2 * v))) -
                         V(2.0 * strip_vectors) * V::load_aligned(lane);
        const auto inside =
            (column >= V(static_cast<double>(job.band_first))) & (column <= V(static_cast<double>(job.band_last)));
        return xsimd::select(inside, cost, V(far<double>));
    }

    /// `AtEdge` allows for the edges of the band, and for a strip with spare rows.
    template <bool AtEdge>
    static void step(const Strip& job, State& state, std::ptrdiff_t t) {
        alignas(max_vector_bytes) double cells[strip_height];
        V up = shift_in(V(job.row[t]), state.cells[strip_vectors - 1]);
        unrolled<strip_vectors>([&](std::size_t v) {
            const V cost = AtEdge ? fenced(job, t, v, cost_at(job, state, t, v)) : cost_at(job, state, t, v);
            const V left = state.cells[v];
            // The operand that is ready last goes in last.
            state.cells[v] = cost + least_of(least_of(state.above[v], v == 0 ? left : up), v == 0 ? up : left);
            state.above[v] = up;
            up = left;
            if (AtEdge || v + 1 == strip_vectors) state.cells[v].store_aligned(cells + v * lanes);
        });
        const std::size_t last_row = (AtEdge ? job.row_count : strip_height) - 1;
        job.row[t - static_cast<std::ptrdiff_t>(last_row)] = cells[strip_place(last_row, lanes)];
    }

    static bool is_alive(const Strip& job, const State& state) {
        V least(far<double>);
        unrolled<strip_vectors>(
            [&](std::size_t v) { least = xsimd::min(least, xsimd::min(state.cells[v], state.above[v])); });
        return lane_bits(least <= V(job.cutoff)) != 0;
    }
};

inline std::ptrdiff_t sweep_strip(const Strip& job) {
    return with_lane_cost<double, false>(job.cost, job.dimensions,
                                         [&]<class Costs>(Costs) { return StripSweeper<Costs>::run(job); });
}

}  // namespace sketchwarp::SKETCHWARP_ISA
