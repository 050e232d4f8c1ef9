// The vector code of the search for patterns. Compiled once for each instruction set.
#include "search/subsequences/routines.hpp"

#include "simd/target.hpp"

namespace sketchwarp::SKETCHWARP_ISA {
namespace {

using namespace subsequences;

void sweep_columns(const FreeJob& job) {
    with_cost_of_one_channel(job.cost,
                             [&]<class Point>(Point cost) { FreeSweeper<Vector<double>, Point>::run(job, cost); });
}

constexpr Routines subsequence_routines{.vector_bytes = sizeof(Vector<double>), .sweep_columns = sweep_columns};

}  // namespace
}  // namespace sketchwarp::SKETCHWARP_ISA

namespace sketchwarp {

template <>
const subsequences::Routines& compiled_routines<subsequences::Routines, compiled_isa>() {
    return SKETCHWARP_ISA::subsequence_routines;
}

}  // namespace sketchwarp
