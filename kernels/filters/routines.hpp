// DTW in integer lanes, and what lays data out for it, compiled once for each instruction set: see kernels/vector/.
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

/// See codebook.hpp.
struct EncodingJob {
    const double* values;
    std::size_t count;
    /// The low end for each value, again after every `period`, which is a multiple of 8.
    const double* low;
    std::size_t period;
    double scale;
    unsigned integer_shift;
    std::uint16_t* codes;
};

/// The boxes of as many references as a vector has lanes of type T: see box_filter.hpp.
template <class T>
struct BoxingJob {
    /// The codes and the length of each lane's reference. An idle lane has the length 0, and any other's codes.
    const std::uint16_t* const* codes;
    const std::uint32_t* lengths;
    std::size_t shortest;
    std::size_t longest;
    std::size_t dimensions;
    std::size_t width;
    /// Scratch for `longest * dimensions + 7` vectors.
    std::uint16_t* points;
    /// Receives the values of a block.
    T* boxes;
};

/// `sweep_bytes` takes the coordinates of a point in groups of this many, padded with zeros.
inline constexpr std::size_t bytes_per_group = 8;

/// A column of its block has 4 vectors for each group. This is the place of a lane's bytes among those, in groups.
[[gnu::always_inline]] inline std::size_t group_place(std::size_t lane, std::size_t lanes) {
    return lane % 4 * (lanes / 4) + lane / 4;
}

struct FilterRoutines {
    /// Returns whether every code is exact.
    bool (*encode)(const EncodingJob&);
    /// A byte is the high half of its code.
    void (*encode_bytes)(const std::uint8_t* bytes, std::size_t count, std::uint16_t* codes);

    /// Makes a block of `count` vectors, rounded up to a multiple of 8. Lane l of vector v is `sources[l][v]`, times
    /// the gain.
    void (*gather)(const std::uint16_t* const* sources, std::size_t count, Gain gain, std::uint16_t* block);

    void (*make_narrow_boxes)(const BoxingJob<std::uint8_t>&);
    void (*make_boxes)(const BoxingJob<std::uint16_t>&);

    /// Between boxes. They take no fence, and bytes do not serve the squared cost.
    BlockOutcome (*sweep_narrow_boxes)(const BlockJob<std::uint8_t>&);
    BlockOutcome (*sweep_boxes)(const BlockJob<std::uint16_t>&);

    /// Between points. Under the squared cost a difference wraps around. Under the others the values must fit 15 bits
    /// and a sign, and the cost of a cell may wrap around.
    BlockOutcome (*sweep_codes)(const BlockJob<std::uint16_t>&);

    /// DTW under mean-abs between points of up to 256 bytes. The recurrence's dimensions count their groups.
    BlockOutcome (*sweep_bytes)(const BlockJob<std::uint16_t>&);
};

}  // namespace sketchwarp
