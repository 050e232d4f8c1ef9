#pragma once

#include "vision/scanner.hpp"

namespace sketchwarp::vision {

/// The vector scan of a slice, with the plan for its level's step.
SliceResult scan_tiles(const Image& image, const Slice& slice, const TilePlan& plan, const PlacedCascade& packed,
                       const TileRoutines& routines, TileScratch& scratch);

}  // namespace sketchwarp::vision
