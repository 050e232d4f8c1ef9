// What readers and measures both demand of boxes and masks.
#pragma once

#include <cmath>

#include "core/fail.hpp"
#include "sketchwarp/image.hpp"

namespace sketchwarp {

/// Far beyond any image, and low enough that no area overflows.
inline constexpr double max_box_coordinate = 1e100;

inline void require_valid(const Box& box) {
    if (!(std::abs(box.x) + std::abs(box.y) + std::abs(box.width) + std::abs(box.height) <= max_box_coordinate)) {
        fail("the box at ({}, {}) of size {} x {} holds a NaN, an infinity or a number beyond {}", box.x, box.y,
             box.width, box.height, max_box_coordinate);
    }
    if (box.width < 0 || box.height < 0) fail("the box has a negative size: {} x {}", box.width, box.height);
}

inline void require_one_channel(const Image& image) {
    if (image.channels != 1 || image.width < 1 || image.height < 1 ||
        image.pixels.size() != static_cast<std::size_t>(image.width) * image.height) {
        fail("an image of one channel and at least one pixel is needed");
    }
}

inline void require_same_size(const Image& a, const Image& b) {
    require_one_channel(a);
    require_one_channel(b);
    if (a.width != b.width || a.height != b.height) {
        fail("the images differ in size: {} x {} against {} x {}", a.width, a.height, b.width, b.height);
    }
}

}  // namespace sketchwarp
