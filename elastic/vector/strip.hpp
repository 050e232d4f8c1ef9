// One pair, with a strip of its rows across the lanes.
//
// The cells of an anti-diagonal need nothing of each other. So each row of the strip runs one column behind the row
// above it, and a step computes one cell of every row: at step t, row r is at column t - r. The step of each cell is:
//
//     row 0   0 1 2 3 4 5
//     row 1   1 2 3 4 5 6
//     row 2   2 3 4 5 6 7
//
// A row's `left` is its own cell of the last step, its `up` is the last step's cell of the row above, and its
// `diagonal` is the last step's `up`. So the strip lives in registers. It reads the row above it from memory, and
// writes its own last row there. Where a row is off the matrix, it meets the infinite padding of the columns.
//
// The rows are dealt out to 4 vectors in turn: the first has rows 0, 4, 8 and so on, the second rows 1, 5, 9. So the
// rows above a vector's are those of the vector before it, in the same lanes.
#pragma once

#include "elastic/engines/routines.hpp"
#include "elastic/rule.hpp"
#include "elastic/vector/cell.hpp"
#include "simd/loops.hpp"

namespace sketchwarp::SKETCHWARP_ISA {

constexpr std::size_t strip_height = strip_vectors * Vector<double>::size;

/// `Point` is a PointCost.
template <class Rule, class Point>
class StripSweeper {
    static_assert(is_prunable<Rule>, "it skips the cells above the cutoff");
    static_assert(Rule::traits.symmetric, "Strips::distance puts the shorter series across the lanes");
    static_assert(Rule::traits.fixed_steps, "the band and the padding close a cell by its cost");

    using V = Vector<double>;
    static constexpr std::size_t lanes = V::size;
    /// Steps between two looks at the band's edges and at whether anything is alive.
    static constexpr std::ptrdiff_t burst = 8;

public:
    [[gnu::flatten]] static std::ptrdiff_t run(Rule rule, const StripJob& given) {
        const StripJob job = given;  // The compiler knows that no store changes a copy.
        const auto last_row = static_cast<std::ptrdiff_t>(job.row_count) - 1;
        State state;
        unrolled<strip_vectors>([&](std::size_t v) {
            state.cells[v] = state.above[v] = V(unreachable<double>);
            state.first_dimension[v] = V::load_aligned(job.rows + v * lanes);
        });
        state.above[0] = shift_in(V(job.row[job.begin - 1]), V(unreachable<double>));

        std::ptrdiff_t t = job.begin;
        for (const std::ptrdiff_t end = job.end + last_row; t < end && (t <= job.live_end || is_alive(job, state));) {
            const std::ptrdiff_t stop = lesser(t + burst, end);
            // Whether every row stays inside the band for the whole burst: see `fenced`.
            if (job.row_count == strip_height && t - 2 * last_row >= job.band_first && stop - 1 <= job.band_last) {
                for (; t < stop; ++t) step<false>(rule, job, state, t);
            } else {
                for (; t < stop; ++t) step<true>(rule, job, state, t);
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
        /// The first coordinate of each row's point.
        V first_dimension[strip_vectors];
    };

    /// The costs of the cells of vector v at step t.
    static V cost_at(const StripJob& job, const State& state, std::ptrdiff_t t, std::size_t v) {
        const double* const column = job.columns + column_place(t - static_cast<std::ptrdiff_t>(v), job.plane);
        const auto term = [&](std::size_t d, V own) {
            return Point::term(own - V::load_unaligned(column + d * strip_vectors * job.plane));
        };
        V sum = term(0, state.first_dimension[v]);
        const std::size_t dimensions =
            Point::fixed_dimensions > 0 ? Point::fixed_dimensions : job.recurrence.dimensions;
        for (std::size_t d = 1; d < dimensions; ++d)
            sum += term(d, V::load_aligned(job.rows + d * strip_height + v * lanes));
        return Point::finish(sum);
    }

    /// Makes the costs outside the band infinite. Row r is at column t - r, and its band is r columns further on than
    /// the first row's. So it is inside if band_first <= t - 2r <= band_last.
    static V fenced(const StripJob& job, std::ptrdiff_t t, std::size_t v, V cost) {
        alignas(max_vector_bytes) static constexpr double lane[] = {0, 1, 2, 3, 4, 5, 6, 7};
        const V column = V(static_cast<double>(t - static_cast<std::ptrdiff_t>(2 * v))) -
                         V(2.0 * strip_vectors) * V::load_aligned(lane);
        const auto inside =
            (column >= V(static_cast<double>(job.band_first))) & (column <= V(static_cast<double>(job.band_last)));
        return xsimd::select(inside, cost, V(unreachable<double>));
    }

    /// `AtEdge` allows for the edges of the band, and for a strip with spare rows.
    template <bool AtEdge>
    static void step(Rule rule, const StripJob& job, State& state, std::ptrdiff_t t) {
        alignas(max_vector_bytes) double cells[strip_height];
        // Above the rows 0, 4, 8 of the first vector are the row in memory, and the rows 3, 7 of the last vector.
        V up = shift_in(V(job.row[t]), state.cells[strip_vectors - 1]);
        unrolled<strip_vectors>([&](std::size_t v) {
            const V cost = AtEdge ? fenced(job, t, v, cost_at(job, state, t, v)) : cost_at(job, state, t, v);
            const V left = state.cells[v];
            state.cells[v] = next_cells(rule, state.above[v], up, left, cost, v == 0 ? Latest::up : Latest::left);
            state.above[v] = up;
            up = left;
            if (AtEdge || v + 1 == strip_vectors) state.cells[v].store_aligned(cells + v * lanes);
        });
        const std::size_t last_row = (AtEdge ? job.row_count : strip_height) - 1;
        job.row[t - static_cast<std::ptrdiff_t>(last_row)] = cells[strip_place(last_row, lanes)];
    }

    /// A diagonal step jumps over one anti-diagonal, so a path is alive if either of the last two holds it.
    static bool is_alive(const StripJob& job, const State& state) {
        V least(unreachable<double>);
        unrolled<strip_vectors>(
            [&](std::size_t v) { least = xsimd::min(least, xsimd::min(state.cells[v], state.above[v])); });
        return lane_bits(least <= V(job.cutoff)) != 0;
    }
};

}  // namespace sketchwarp::SKETCHWARP_ISA
