// Drawing on an Image, grey or RGB. Pixel (x, y) covers the square from (x, y) to (x + 1, y + 1).
// Whatever falls outside the image is left out.
#pragma once

#include <cstdint>

#include "sketchwarp/image.hpp"

namespace sketchwarp {

struct Rgb {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;
};

/// A smoothed line with round ends. With equal ends it is a dot.
void draw_line(Image& image, double from_x, double from_y, double to_x, double to_y, double thickness, Rgb colour);

/// Edges are rounded to whole pixels.
void fill_rectangle(Image& image, const Box& box, Rgb colour);

/// An outline, just inside the box.
void draw_rectangle(Image& image, const Box& box, double thickness, Rgb colour);

}  // namespace sketchwarp
