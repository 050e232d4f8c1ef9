// DTW in integer lanes, compiled once for each instruction set: see kernels/vector/.
//
// A vector holds 4 or 8 times as many of these as of doubles. Their sums saturate, they take the euclidean cost as
// mean-abs, and they keep only the high 16 bits of a square. lane_scale.hpp turns their values into bounds.
#pragma once

#include "elastic/engines/routines.hpp"

namespace sketchwarp {

/// Turns a code into the units of a lane: it is shifted right, then multiplied, with wrap-around.
struct Gain {
    unsigned shift = 0;
    std::uint16_t factor = 1;
};

struct FilterRoutines {
    /// Between boxes. They take no fence, and bytes do not serve the squared cost.
    BlockOutcome (*sweep_narrow_boxes)(const BlockJob<std::uint8_t>&);
    BlockOutcome (*sweep_boxes)(const BlockJob<std::uint16_t>&);

    /// Between points. Under the squared cost a difference wraps around. Under the others the values must fit 15 bits
    /// and a sign, and the cost of a cell may wrap around.
    BlockOutcome (*sweep_codes)(const BlockJob<std::uint16_t>&);

    /// Makes a block of `count` vectors, rounded up to a multiple of 8. Lane l of vector v is `sources[l][v]`, times
    /// the gain.
    void (*gather)(const std::uint16_t* const* sources, std::size_t count, Gain gain, std::uint16_t* block);
};

}  // namespace sketchwarp
