// What the tiled scan asks of the code in vector/, as plain data.
//
// A tile is a block of windows whose integrals fit the second-level cache. A row of its integral is split into `step`
// phases: column X is entry X / step of phase X % step. So the same corner of adjacent windows is always adjacent in
// memory, and one load serves a whole vector of windows.
#pragma once

#include <cstddef>
#include <cstdint>

#include "vision/form.hpp"

namespace sketchwarp::vision {

/// A row of a tile's windows is one 64-bit mask.
inline constexpr int tile_columns = 64;
inline constexpr int tile_rows = 128;

/// Lanes of 32 bits in the widest vector. Rows are padded to a multiple of it, and a pack holds this many windows.
inline constexpr int max_lanes = 16;

/// A resized pixel blends source pixel `first` with the next, which gets `weight` out of `tap_unit`.
struct Tap {
    int first;
    int weight;
};
inline constexpr int tap_unit = 256;

struct TileLayout {
    int window_width;
    int window_height;
    int step;
    /// Entries in one phase of a row.
    int phase_length;
    /// A row holds the phases of the upright integral and then, if the cascade needs them, those of the tilted one.
    bool has_tilted;
    int row_length;
};

/// A TreeNode whose corners are offsets from the window's first entry.
struct PlacedNode {
    float threshold;
    /// For a stump: how many more points a window gets below the threshold than otherwise.
    std::int32_t bonus;
    std::int32_t corners[12];
    float weights[3];
    /// Below the threshold, and otherwise.
    float votes[2];
    std::uint8_t children[2];
    std::uint8_t tree_size;
    Form form;
};

/// Points are votes rounded to integers, which add quickly and in any order. They settle all but the closest calls.
struct PointScale {
    /// The number of stumps of each form.
    std::uint32_t stumps[form_count];
    /// A window whose bonuses come to the first or less fails; one with more than the second passes.
    std::int32_t surely_low;
    std::int32_t surely_high;
};

struct PlacedStage {
    /// Trees lie whole; stumps lie in order of form.
    const PlacedNode* nodes;
    std::size_t node_count;
    /// Where each tree starts, in the order in which votes must be added.
    const std::uint32_t* roots;
    std::size_t tree_count;
    double pass_mark;
    /// Only if every tree is a stump.
    PointScale points;
};

/// The source pixels of a tile. Entry X of row Y of an integral takes in pixel (X - 1, Y - 1), and so do the taps.
struct TileSource {
    const std::uint8_t* pixels;
    int width;
    int height;
    /// Row 0 of an integral is not computed, so the first tap is for row 1.
    const Tap* row_taps;
    int rows;
    /// The columns read are `span` from `left`.
    int left;
    int span;
    /// The column taps, counted from `left` and laid out as the phases are. Only `entries` of each phase are needed.
    const std::int32_t* firsts;
    const std::int32_t* weights;
    int entries;
};

struct TileBuffers {
    /// Both have rows of `row_length`.
    std::uint32_t* integrals;
    std::uint32_t* squares;
    /// Two rows of resized pixels, laid out as the phases are.
    std::uint32_t* pixels;
    /// One source row, blended with the next.
    std::uint16_t* blended;
};

/// Vectors of adjacent windows, and what a stage says of them.
struct Spans {
    std::size_t count;
    const std::uint32_t* integrals;
    /// For each span, the offset of its first window in `integrals`.
    const std::int32_t* origins;
    const float* gains;
    /// For each span, the offset of its first window in `gains`.
    const std::int32_t* windows;
    /// For each span, a bit for each lane that passes.
    std::uint32_t* passed;
    /// Null, or room for the votes of every lane of every span.
    double* votes;
};

struct TileRoutines {
    int lanes;

    /// Resizes and integrates.
    void (*integrate)(const TileLayout&, const TileSource&, const TileBuffers&);

    /// Writes the gains of `count` windows, from the four corners of their interior. Returns a bit for each that is
    /// at most `max_gain`. Whole vectors are read and written.
    std::uint64_t (*normalise)(const TileLayout&, const std::uint32_t* integrals, const std::uint32_t* squares,
                               const std::int32_t* interior, int count, float max_gain, float* gains);

    void (*run_stage)(const PlacedStage&, const Spans&);

    /// Copies the integrals of `max_lanes` scattered windows side by side: plane by plane and row by row, each corner
    /// becomes `max_lanes` adjacent entries.
    void (*pack)(const TileLayout&, const std::uint32_t* integrals, const std::int32_t* origins, std::uint32_t* packed);
};

}  // namespace sketchwarp::vision
