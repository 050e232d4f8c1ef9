#include "simd/dispatch.hpp"
#include "vision/vector/search_loops.hpp"

namespace sketchwarp {

template <>
const vision::SearchRoutines& compiled_routines<vision::SearchRoutines, Isa::SKETCHWARP_ISA>() {
    return vision::SKETCHWARP_ISA::search_routines;
}

}  // namespace sketchwarp
