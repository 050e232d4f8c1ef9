// The filters: the sweep of elastic/, in integer lanes. Compiled once for each instruction set.
#include "elastic/rules.hpp"
#include "elastic/vector/sweep.hpp"
#include "kernels/filters/routines.hpp"
#include "kernels/vector/layouts.hpp"
#include "kernels/vector/narrow_costs.hpp"

namespace sketchwarp::SKETCHWARP_ISA {
namespace {

/// Returns `use(point_cost)` for one of the costs that lanes of type T have.
template <class T>
BlockOutcome with_narrow_cost(const Recurrence& recurrence, auto use) {
    constexpr std::size_t unrolled_dimensions = 2;
    if constexpr (sizeof(T) > 1) {
        if (recurrence.cost == Cost::squared)
            return with_dimensions<Cost::squared, unrolled_dimensions>(recurrence.dimensions, use);
    }
    return with_dimensions<Cost::mean_abs, unrolled_dimensions>(recurrence.dimensions, use);
}

template <class T>
BlockOutcome sweep_boxes(const BlockJob<T>& job) {
    return with_narrow_cost<T>(job.recurrence, [&]<class Point>(Point) {
        return BlockSweeper<rules::Dtw, BoxCosts<T, Point>, false>({}, job).run();
    });
}

/// As in elastic/, only one dimension has code of its own beside DTW, and not for SSE4.2.
BlockOutcome sweep_codes(const BlockJob<std::uint16_t>& job) {
    return with_rule(job.recurrence, [&]<class Rule>(Rule rule) -> BlockOutcome {
        const auto sweep = [&]<class Costs>(Costs costs) { return BlockSweeper<Rule, Costs>(rule, job, costs).run(); };
        if constexpr (std::is_same_v<Rule, rules::Dtw>) {
            return with_narrow_cost<std::uint16_t>(job.recurrence,
                                                   [&]<class Point>(Point) { return sweep(CodeCosts<Point>()); });
        } else if constexpr (Rule::traits.filter_errors_per_step > 0) {
            const bool is_squared = job.recurrence.cost == Cost::squared;
            if constexpr (compiled_isa != Isa::sse4_2) {
                if (job.recurrence.dimensions == 1)
                    return is_squared ? sweep(CodeDifferences<Cost::squared, 1>())
                                      : sweep(CodeDifferences<Cost::mean_abs, 1>());
            }
            return sweep(CodeDifferences<Cost::mean_abs, 0>{job.recurrence.dimensions, is_squared});
        } else {
            __builtin_unreachable();
        }
    });
}

BlockOutcome sweep_bytes(const BlockJob<std::uint16_t>& job) {
    return BlockSweeper<rules::Dtw, ByteCosts>({}, job).run();
}

constexpr FilterRoutines filter_routines{.encode = encode,
                                         .encode_bytes = encode_bytes,
                                         .gather = gather,
                                         .make_narrow_boxes = make_boxes<std::uint8_t>,
                                         .make_boxes = make_boxes<std::uint16_t>,
                                         .sweep_narrow_boxes = sweep_boxes<std::uint8_t>,
                                         .sweep_boxes = sweep_boxes<std::uint16_t>,
                                         .sweep_codes = sweep_codes,
                                         .sweep_bytes = sweep_bytes};

}  // namespace
}  // namespace sketchwarp::SKETCHWARP_ISA

namespace sketchwarp {

template <>
const FilterRoutines& compiled_routines<FilterRoutines, compiled_isa>() {
    return SKETCHWARP_ISA::filter_routines;
}

}  // namespace sketchwarp
