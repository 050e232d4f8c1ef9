// The vector code of grid_filter.hpp, compiled once for each instruction set. Coordinates are the high bytes of codes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/dispatch.hpp"

namespace sketchwarp {

inline constexpr std::size_t squares_per_side = 24;

/// A sketch is cut into a multiple of this many parts, up to the most.
inline constexpr std::size_t parts_step = 2;
inline constexpr std::size_t most_parts = 16;

/// `select` may write this many places more than it counts.
inline constexpr std::size_t places_at_once = 4;

/// Up to as many sketches as a vector has bytes, in order of length. Their codes are those of a Chunk.
struct Sketches {
    const std::uint16_t* codes[max_vector_bytes];
    const std::uint32_t* lengths;
    std::size_t count;
};

/// The grids of some sketches, one in each lane. The first half of them take the even bytes of a vector and the second
/// half the odd ones, so that each half widens to a vector in order.
struct Grids {
    std::size_t parts;
    /// A vector for each part of each square.
    std::uint8_t* costs;
    /// 8 vectors. For each half of the sketches: x and y of their first points, then of their last.
    std::uint16_t* ends;
};

struct GridRoutines {
    /// `scratch` has room for 4 vectors for each point of the longest sketch, and 8 more.
    void (*fill)(const Grids& grids, const Sketches& sketches, std::uint16_t* scratch);

    /// Writes a row of bounds for each sketch, `stride` apart, having taken `slack` off for each of its points.
    void (*match)(const Grids& grids, const Sketches& sketches, unsigned slack, std::uint16_t* bounds,
                  std::size_t stride);

    /// Of the bounds in every `step`-th vector, how many are at most `high`.
    std::size_t (*count)(const std::uint16_t* bounds, std::size_t size, std::size_t step, std::uint16_t high);
    /// Writes the places of the bounds from `low` to `high`, and returns their number. They fill whole vectors.
    std::size_t (*select)(const std::uint16_t* bounds, std::size_t size, std::uint16_t low, std::uint16_t high,
                          std::uint32_t* places);
};

}  // namespace sketchwarp
