#include "kernels/dispatch.hpp"
#include "vision/vector/search_loops.hpp"

namespace sketchwarp {

template <>
const SearchRoutines& compiled_routines<SearchRoutines, Isa::SKETCHWARP_ISA>() {
    return SKETCHWARP_ISA::search_routines;
}

}  // namespace sketchwarp
