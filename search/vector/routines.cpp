// The vector code of the search for patterns. Compiled once for each instruction set.
#include "search/subsequences/routines.hpp"

#include "search/subsequences/free_sweep.hpp"
#include "search/vector/group_bound.hpp"

namespace sketchwarp::SKETCHWARP_ISA {
namespace {

/// Calls `use(point_cost)`. Only one channel is worth copies of the code in which the cost is fixed.
void with_cost(AnyPointCost cost, const auto& use) {
    if (cost.dimensions() > 1) return use(cost);
    return cost.kind == Cost::squared ? use(PointCost<Cost::squared, 1>{}) : use(PointCost<Cost::mean_abs, 1>{});
}

void screen_groups(const GroupJob& job) {
    with_cost(job.cost, [&](auto cost) { GroupBound(job, cost).screen(); });
}

void align_groups(const GroupJob& job) {
    with_cost(job.cost, [&](auto cost) { GroupBound(job, cost).align(); });
}

void sweep_columns(const subsequences::FreeJob& job) {
    with_cost(job.cost,
              [&]<class Point>(Point cost) { subsequences::FreeSweeper<Vector<double>, Point>::run(job, cost); });
}

constexpr subsequences::Routines subsequence_routines{.vector_bytes = sizeof(Vector<double>),
                                                      .screen_groups = screen_groups,
                                                      .align_groups = align_groups,
                                                      .sweep_columns = sweep_columns};

}  // namespace
}  // namespace sketchwarp::SKETCHWARP_ISA

namespace sketchwarp {

template <>
const subsequences::Routines& compiled_routines<subsequences::Routines, compiled_isa>() {
    return SKETCHWARP_ISA::subsequence_routines;
}

}  // namespace sketchwarp
