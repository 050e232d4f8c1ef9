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
// writes its own last row there. Left of the matrix a row has only infinite neighbours, and what it computes right of
// the matrix reaches no cell within it.
//
// The rows are dealt out to 4 vectors in turn: the first has rows 0, 4, 8 and so on, the second rows 1, 5, 9. So the
// rows above a vector's are those of the vector before it, in the same lanes.
#pragma once

#include "elastic/engines/routines.hpp"
#include "elastic/point_cost.hpp"
#include "elastic/rule.hpp"
#include "elastic/vector/cell.hpp"
#include "simd/loops.hpp"

namespace sketchwarp::SKETCHWARP_ISA {

constexpr std::size_t strip_height = strip_vectors * Vector<double>::size;

/// `Point` is a PointCost or an AnyPointCost.
template <class Rule, class Point>
class StripSweeper {
    using V = Vector<double>;
    static constexpr std::size_t lanes = V::size;
    /// Steps between two looks at the band's edges and at whether anything is alive.
    static constexpr std::ptrdiff_t burst = 8;
    /// Beside costs that are chosen at run time, a second copy of the step gains too little.
    static constexpr bool spares_the_edges = !std::is_same_v<Point, AnyPointCost>;

public:
    [[gnu::flatten, gnu::noinline]] static std::ptrdiff_t run(Rule rule, Point cost, const StripJob& given) {
        const StripJob job = given;  // The compiler knows that no store changes a copy.
        const auto last_row = static_cast<std::ptrdiff_t>(job.row_count) - 1;
        State state;
        unrolled<strip_vectors>([&](std::size_t v) {
            state.cells[v] = state.above[v] = V(unreachable<double>);
            state.first_dimension[v] = V::load_aligned(job.rows + v * lanes);
            state.previous[v] = V::load_aligned(job.previous_rows + v * lanes);
        });
        state.lead = V(*job.lead);
        state.above[0] = shift_in(V(job.row[job.begin - 1]), V(unreachable<double>));

        std::ptrdiff_t t = job.begin;
        for (const std::ptrdiff_t end = job.end + last_row; t < end && (t <= job.live_end || is_alive(job, state));) {
            const std::ptrdiff_t stop = lesser(t + burst, end);
            if (spares_the_edges && job.row_count == strip_height && t >= job.all_inside_from &&
                stop - 1 <= job.all_inside_to) {
                for (; t < stop; ++t) step<!spares_the_edges>(rule, cost, job, state, t);
            } else {
                for (; t < stop; ++t) step<true>(rule, cost, job, state, t);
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
        /// The first coordinate of each row's point, of the point before it, and of the lead point.
        V first_dimension[strip_vectors];
        V previous[strip_vectors];
        V lead;
    };

    /// For the cells of vector v at step t.
    static auto at_cells(Point cost, const StripJob& job, const State& state, std::ptrdiff_t t, std::size_t v) {
        const std::ptrdiff_t column = t - static_cast<std::ptrdiff_t>(v);
        const auto points = [&job, &state, column, v](std::size_t d) {
            const auto row = [&](const V& held, const double* rows) {
                return d == 0 ? held : V::load_aligned(rows + d * strip_height + v * lanes);
            };
            const double* const planes = job.columns + d * strip_vectors * job.plane;
            return Points<V>{
                row(state.first_dimension[v], job.rows), V::load_unaligned(planes + column_place(column, job.plane)),
                row(state.previous[v], job.previous_rows),
                V::load_unaligned(planes + column_place(column - 1, job.plane)), d == 0 ? state.lead : V(job.lead[d])};
        };
        const std::ptrdiff_t diagonal = column - static_cast<std::ptrdiff_t>(v) - job.first_row;
        At<Cells<double>> at = costs_about<Rule, Cells<double>>(cost, points);
        if constexpr (UsesOffsets<Rule>)
            at.by_offset = V::load_unaligned(job.by_offset + diagonal_place(diagonal, job.offset_plane));
        at.latest = v == 0 ? Latest::up : Latest::left;
        return at;
    }

    /// Makes the values outside the region infinite.
    static void close(const StripJob& job, std::ptrdiff_t t, std::size_t v, V& values) {
        const V now(static_cast<double>(t));
        const auto inside = (now >= V::load_aligned(job.first_steps + v * lanes)) &
                            (now <= V::load_aligned(job.last_steps + v * lanes));
        values = xsimd::select(inside, values, V(unreachable<double>));
    }

    /// `AtEdge` allows for the edges of the band, and for a strip with spare rows.
    template <bool AtEdge>
    static void step(Rule rule, Point cost, const StripJob& job, State& state, std::ptrdiff_t t) {
        alignas(max_vector_bytes) double cells[strip_height];
        // Above the rows 0, 4, 8 of the first vector are the row in memory, and the rows 3, 7 of the last vector.
        V up = shift_in(V(job.row[t]), state.cells[strip_vectors - 1]);
        unrolled<strip_vectors>([&](std::size_t v) {
            auto at = at_cells(cost, job, state, t, v);
            const V left = state.cells[v];
            // Closing the cost, where that is enough, keeps the next cell from waiting for it.
            if constexpr (AtEdge && Rule::traits.fixed_steps) close(job, t, v, at.cost.lanes);
            state.cells[v] = rule.cell(Cells<double>(state.above[v]), Cells<double>(up), Cells<double>(left), at).lanes;
            if constexpr (AtEdge && !Rule::traits.fixed_steps) close(job, t, v, state.cells[v]);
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
