// A cascade translated for the vector scan, once for each way that integrals lie in memory.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "vision/integral.hpp"
#include "vision/tile_routines.hpp"

namespace sketchwarp::vision {

/// Where a corner of the upright or the tilted integral lies, counted from a window's first entry.
using Locate = std::function<std::int32_t(Corner corner, bool tilted)>;

class PlacedCascade {
public:
    PlacedCascade(const Cascade& cascade, const Locate& locate);
    /// The stages point into the nodes.
    PlacedCascade(const PlacedCascade&) = delete;
    PlacedCascade& operator=(const PlacedCascade&) = delete;

    const std::vector<PlacedStage>& stages() const { return stages_; }

    /// The corners of the part of the window whose contrast is measured.
    const std::int32_t* interior() const { return interior_.data(); }

private:
    std::vector<std::vector<PlacedNode>> nodes_;
    std::vector<std::vector<std::uint32_t>> roots_;
    std::vector<PlacedStage> stages_;
    std::array<std::int32_t, 4> interior_{};
};

/// For the tiles of levels with one step.
struct TilePlan {
    TilePlan(const Cascade& cascade, int step);

    TileLayout layout;
    PlacedCascade placed;
};

/// The corners of one window in a pack.
std::size_t packed_corners(const TileLayout& layout);

/// For the packs that `TileRoutines::pack` writes.
PlacedCascade place_for_packs(const Cascade& cascade);

}  // namespace sketchwarp::vision
