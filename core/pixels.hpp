// What every user of an Image needs. Pixel (x, y) covers the square from (x, y) to (x + 1, y + 1).
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "sketchwarp/image.hpp"

namespace sketchwarp {

/// The grey level of a colour by BT.601, rounded as OpenCV's cvtColor rounds it.
inline std::uint8_t luma(int red, int green, int blue) {
    return (9798 * red + 19235 * green + 3735 * blue + (1 << 14)) >> 15;
}

/// The nearest pixel boundary from 0 to `size`.
inline int pixel_boundary(double position, int size) {
    return static_cast<int>(std::lround(std::clamp<double>(position, 0, size)));
}

/// The part of the image within the box, whose edges are rounded to whole pixels. It may have none.
Image cropped(const Image& image, const Box& box);

Image to_grey(const Image& image);

Image to_rgb(const Image& image);

/// Throws UsageError unless the image is grey or RGB and holds exactly its pixels.
void require_whole_image(const Image& image);

}  // namespace sketchwarp
