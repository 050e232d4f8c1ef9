// Calls into code that is compiled once for each instruction set.
//
// A module declares a struct of function pointers. A source in its vector/ folder fills one in, and hands it over by
// specialising `compiled_routines` for `compiled_isa`. Everyone else asks `routines_for`.
#pragma once

#include <cstddef>

#include "sketchwarp/isa.hpp"

namespace sketchwarp {

/// Every vector in memory is aligned to the widest.
inline constexpr std::size_t max_vector_bytes = 64;

template <class Routines, Isa>
const Routines& compiled_routines();

/// Null for `Isa::scalar`. The CPU must support the instruction set: see `choose_isa`.
template <class Routines>
const Routines* routines_for(Isa isa) {
    switch (isa) {
#if defined(__x86_64__)
        case Isa::sse4_2: return &compiled_routines<Routines, Isa::sse4_2>();
        case Isa::avx2: return &compiled_routines<Routines, Isa::avx2>();
        case Isa::avx512: return &compiled_routines<Routines, Isa::avx512>();
#elif defined(__aarch64__)
        case Isa::neon: return &compiled_routines<Routines, Isa::neon>();
#endif
        default: return nullptr;
    }
}

}  // namespace sketchwarp
