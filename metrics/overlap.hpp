// The arithmetic of overlapping boxes, inline and unchecked. It rounds as pycocotools does.
#pragma once

#include <algorithm>

#include "sketchwarp/image.hpp"

namespace sketchwarp {

inline double area_of(const Box& box) { return box.width * box.height; }

inline double shared_area(const Box& a, const Box& b) {
    const double width = std::min(a.x + a.width, b.x + b.width) - std::max(a.x, b.x);
    const double height = std::min(a.y + a.height, b.y + b.height) - std::max(a.y, b.y);
    return std::max(width, 0.0) * std::max(height, 0.0);
}

/// The shared area is above 0. Equal boxes give exactly 1, although x + width is rounded.
inline double share_of_union(const Box& a, const Box& b, double shared) {
    return a == b ? 1 : std::min(shared / (area_of(a) + area_of(b) - shared), 1.0);
}

}  // namespace sketchwarp
