// What the search for patterns has compiled for each instruction set.
#pragma once

#include "search/subsequences/free_sweep.hpp"
#include "simd/dispatch.hpp"

namespace sketchwarp::subsequences {

struct Routines {
    std::size_t vector_bytes;
    void (*sweep_columns)(const FreeJob&);
};

}  // namespace sketchwarp::subsequences
