// The sweep of elastic/vector/sweep.hpp, with a series in each lane, which also records what each cell chose. Compiled
// once for each instruction set.
#include "cluster/routines.hpp"
#include "elastic/point_cost.hpp"
#include "elastic/rules/dtw.hpp"
#include "elastic/vector/query_rows.hpp"

namespace sketchwarp::SKETCHWARP_ISA {
namespace {

using clustering::Choice;
using clustering::pass_rows;
using clustering::TraceJob;
using V = Vector<double>;

/// Makes the cost infinite in the lanes that may not use this column.
V fenced(V cost, const double* fence, V column) {
    const auto is_inside = (V::load_aligned(fence) <= column) & (column < V::load_aligned(fence + V::size));
    return xsimd::select(is_inside, cost, V(unreachable<double>));
}

/// Unless the store is volatile, g++ shifts a column's eight bytes into one word, which takes longer than its cells do.
void record_below(volatile std::uint8_t& bits, Cells<double> a, Cells<double> b) {
    bits = bits_below(a.lanes, b.lanes);
}

/// Computes the rows from i on, and returns where the next pass's choices go.
template <class Point>
[[gnu::flatten, gnu::noinline]] Choice* trace_pass(const TraceJob& job, std::size_t i, Choice* choices) {
    const auto [begin, end, open_begin, open_end] = job.passes[i / pass_rows];
    const std::size_t open_columns = open_end - lesser(open_begin, open_end);
    const QueryRows<ExactCosts<Point>, pass_rows> rows(job.sweep, i);
    const double* const fences = job.fences + 2 * i * V::size;
    const double* values = job.sweep.block.values + begin * rows.channels() * V::size;
    // Slot j + 1 of the row holds column j; slot 0 is the border.
    double* slot = job.sweep.row + begin * V::size;
    Cells<double> corner = V::load_aligned(slot);
    V(unreachable<double>).store_aligned(slot);
    Cells<double> left[pass_rows];
    unrolled<pass_rows>([&](std::size_t r) { left[r] = V(unreachable<double>); });

    for (std::size_t j = begin; j < end; ++j) {
        V costs[pass_rows];
        rows.costs_to(values, costs);
        if (j - open_begin >= open_columns) [[unlikely]] {
            const V column(static_cast<double>(j));
            unrolled<pass_rows>([&](std::size_t r) { costs[r] = fenced(costs[r], fences + 2 * r * V::size, column); });
        }
        slot += V::size;
        Cells<double> up = V::load_aligned(slot);
        Cells<double> diagonal = corner;
        corner = up;
        unrolled<pass_rows>([&](std::size_t r) {
            record_below(choices[r].up, up, diagonal);
            record_below(choices[r].left, left[r], smaller(diagonal, up));
            up = rules::Dtw().cell(diagonal, up, left[r], At<Cells<double>>{costs[r]});
            diagonal = left[r];
            left[r] = up;
        });
        up.lanes.store_aligned(slot);
        values += rows.channels() * V::size;
        choices += pass_rows;
    }
    return choices;
}

void trace(const TraceJob& job) {
    for (std::size_t j = 0; j <= job.sweep.block.longest; ++j)
        V(j == 0 ? 0 : unreachable<double>).store_aligned(job.sweep.row + j * V::size);
    const auto pass = with_dimensions<Cost::squared, 2>(job.sweep.recurrence.dimensions,
                                                        []<class Point>(Point) { return &trace_pass<Point>; });
    Choice* choices = job.choices;
    for (std::size_t i = 0; i < job.sweep.rows; i += pass_rows) choices = pass(job, i, choices);
}

constexpr clustering::TraceRoutines trace_routines{V::size, trace};

}  // namespace
}  // namespace sketchwarp::SKETCHWARP_ISA

namespace sketchwarp {

template <>
const clustering::TraceRoutines& compiled_routines<clustering::TraceRoutines, compiled_isa>() {
    return SKETCHWARP_ISA::trace_routines;
}

}  // namespace sketchwarp
