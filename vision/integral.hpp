// The method, one window at a time. This is the oracle for the vector scan, down to the last rounding.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sketchwarp/cascade.hpp"
#include "sketchwarp/image.hpp"

namespace sketchwarp::vision {

struct Corner {
    int x = 0;
    int y = 0;

    bool operator==(const Corner&) const = default;
};

/// The sum of a rectangle is the integral at the first two of these, less the integral at the last two.
inline std::array<Corner, 4> corners_of(const HaarRectangle& r, bool tilted) {
    if (!tilted) return {{{r.x, r.y}, {r.x + r.width, r.y + r.height}, {r.x + r.width, r.y}, {r.x, r.y + r.height}}};
    return {{{r.x, r.y},
             {r.x + r.width - r.height, r.y + r.width + r.height},
             {r.x + r.width, r.y + r.width},
             {r.x - r.height, r.y + r.height}}};
}

/// The part of a window whose contrast is measured.
inline HaarRectangle interior_of(Size window) { return {1, 1, window.width - 2, window.height - 2, 1}; }

/// Windows with a gain above this have a standard deviation of at most 10 grey levels, and are too flat to examine.
float max_gain(Size window);

/// The least sum of votes that passes.
inline double pass_mark(const Stage& stage) { return stage.threshold - 1e-5F; }

/// The integral, squared integral and tilted integral of a grey image. They wrap at 32 bits, which leaves the sum of
/// any rectangle of a window right. Windows are named by their top left corner.
class IntegralImage {
public:
    explicit IntegralImage(const Image& image);

    /// The sum of the pixels above and to the left.
    std::uint32_t at(Corner corner) const { return sums_[index_of(corner)]; }

    /// One over the product of the interior's area and its standard deviation: infinite if it is of one grey.
    float gain(Corner window, Size size) const;

    /// Before normalisation. Takes the same time for any size of feature.
    float value(const HaarFeature& feature, Corner window) const;

    /// The sum of the stage's votes.
    double votes(const Stage& stage, Corner window, float gain) const;

private:
    using Plane = std::vector<std::uint32_t>;

    std::size_t index_of(Corner corner) const { return corner.y * stride_ + corner.x; }
    std::uint32_t sum(const Plane& plane, const HaarRectangle& rectangle, bool tilted, Corner window) const;

    std::size_t stride_;
    Plane sums_;
    Plane squares_;
    Plane tilted_;
};

}  // namespace sketchwarp::vision
