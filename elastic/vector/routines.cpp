// The vector engines in doubles, for every rule. Compiled once for each instruction set.
#include "elastic/rules.hpp"
#include "elastic/vector/strip.hpp"
#include "elastic/vector/sweep.hpp"

namespace sketchwarp::SKETCHWARP_ISA {
namespace {

/// SSE4.2 is for old CPUs, where the rules beside DTW are not worth the time to compile a second and a third time.
constexpr bool unrolls = compiled_isa != Isa::sse4_2;

/// A root takes so long that a loop over the dimensions costs nothing beside it, and needs no unrolled copies.
template <class Point>
auto compiled(Point cost) {
    if constexpr (std::is_same_v<Point, PointCost<Cost::euclidean, 2>>)
        return PointCost<Cost::euclidean, 0>{2};
    else
        return cost;
}

BlockOutcome sweep_block(const BlockJob<double>& job) {
    return with_rule_and_cost<unrolls>(job.recurrence, [&]<class Rule, class Point>(Rule rule, Point cost) {
        if constexpr (std::is_same_v<Rule, rules::Dtw>)
            return BlockSweeper<Rule, ExactCosts<decltype(compiled(cost))>>(rule, job).run();
        else
            return BlockSweeper<Rule, ExactDifferences<Point>>(rule, job, {cost}).run();
    });
}

std::ptrdiff_t sweep_strip(const StripJob& job) {
    return with_rule_and_cost<unrolls>(job.recurrence, [&]<class Rule>(Rule rule, auto cost) {
        return StripSweeper<Rule, decltype(compiled(cost))>::run(rule, compiled(cost), job);
    });
}

constexpr EngineRoutines engine_routines{.vector_bytes = sizeof(Vector<double>),
                                         .strip_height = strip_height,
                                         .sweep_block = sweep_block,
                                         .sweep_strip = sweep_strip};

}  // namespace
}  // namespace sketchwarp::SKETCHWARP_ISA

namespace sketchwarp {

template <>
const EngineRoutines& compiled_routines<EngineRoutines, compiled_isa>() {
    return SKETCHWARP_ISA::engine_routines;
}

}  // namespace sketchwarp
