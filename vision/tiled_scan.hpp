#pragma once

#include "vision/scanner.hpp"

namespace sketchwarp::vision {

/// The vector scan of a band, with the plan for its level's step.
BandResult scan_tiles(const Image& image, const Band& band, const TilePlan& plan, const PlacedCascade& packed,
                      const TileRoutines& routines, TileScratch& scratch);

}  // namespace sketchwarp::vision
