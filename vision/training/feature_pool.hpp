#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/random.hpp"
#include "sketchwarp/cascade.hpp"

namespace sketchwarp::vision {

/// A grid of equal cells with alternating signs: 2 x 1, 1 x 2, 3 x 1, 1 x 3 or 2 x 2.
struct GridFeature {
    std::uint8_t columns, rows;
    std::uint8_t x, y;
    std::uint8_t cell_width, cell_height;

    /// Its weights sum to zero over its area, so that brightness does not matter.
    HaarFeature rectangles() const;
};

/// Every feature of the window, or a random `most` of them. Larger cells come first, and so win ties.
std::vector<GridFeature> enumerate_features(Size window, std::size_t most, Random& random);

}  // namespace sketchwarp::vision
