// The vector engines in doubles, for every rule. Compiled once for each instruction set.
#include "elastic/rules.hpp"
#include "elastic/vector/strip.hpp"
#include "elastic/vector/sweep.hpp"

namespace sketchwarp::SKETCHWARP_ISA {
namespace {

/// A root takes so long that a loop over the dimensions costs nothing beside it, and needs no unrolled copies.
template <class Point>
using Compiled = std::conditional_t<Point::kind == Cost::euclidean, PointCost<Cost::euclidean, 0>, Point>;

BlockOutcome sweep_block(const BlockJob<double>& job) {
    return with_rule_and_cost(job.recurrence, [&]<class Rule, class Point>(Rule rule, Point) {
        return BlockSweeper<Rule, ExactCosts<Compiled<Point>>>(rule, job).run();
    });
}

std::ptrdiff_t sweep_strip(const StripJob& job) {
    return with_rule_and_cost(job.recurrence, [&]<class Rule, class Point>(Rule rule, Point) {
        return StripSweeper<Rule, Compiled<Point>>::run(rule, job);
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
