// The filters: the sweep of elastic/, in integer lanes. Compiled once for each instruction set.
#include "elastic/rules.hpp"
#include "elastic/vector/sweep.hpp"
#include "kernels/filters/routines.hpp"
#include "kernels/vector/narrow_costs.hpp"

namespace sketchwarp::SKETCHWARP_ISA {
namespace {

using Codes = Vector<std::uint16_t>;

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

/// Takes 8 codes from each source at a time. Each 128-bit part of the 8 vectors is then a square of 8 sources by 8
/// codes, which has to be transposed.
///
/// Write a code's place in the square as 6 bits: 3 for its vector, then 3 for its lane. Interleaving vector r with
/// vector r + 4 rotates those bits left by one. So three rounds swap the vector with the lane.
[[gnu::flatten]] void gather(const std::uint16_t* const* sources, std::size_t count, Gain gain, std::uint16_t* block) {
    for (std::size_t offset = 0; offset < count; offset += 8) {
        Codes tile[8];
        unrolled<8>([&](std::size_t r) { tile[r] = load_parts(sources + r, offset); });
        unrolled<3>([&](std::size_t) {
            Codes mixed[8];
            unrolled<4>([&](std::size_t r) {
                mixed[2 * r] = interleave<false>(tile[r], tile[r + 4]);
                mixed[2 * r + 1] = interleave<true>(tile[r], tile[r + 4]);
            });
            unrolled<8>([&](std::size_t r) { tile[r] = mixed[r]; });
        });
        unrolled<8>([&](std::size_t r) {
            const Codes scaled = low_product(tile[r] >> static_cast<int>(gain.shift), Codes(gain.factor));
            scaled.store_aligned(block + (offset + r) * Codes::size);
        });
    }
}

constexpr FilterRoutines filter_routines{.sweep_narrow_boxes = sweep_boxes<std::uint8_t>,
                                         .sweep_boxes = sweep_boxes<std::uint16_t>,
                                         .sweep_codes = sweep_codes,
                                         .gather = gather};

}  // namespace
}  // namespace sketchwarp::SKETCHWARP_ISA

namespace sketchwarp {

template <>
const FilterRoutines& compiled_routines<FilterRoutines, compiled_isa>() {
    return SKETCHWARP_ISA::filter_routines;
}

}  // namespace sketchwarp
