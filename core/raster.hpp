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

/// The part of the image within the box, whose edges are rounded to whole pixels. It may have none.
Image cropped(const Image& image, const Box& box);

/// BT.601 luma, rounded as OpenCV's cvtColor rounds it.
Image to_grey(const Image& image);

Image to_rgb(const Image& image);

/// Throws UsageError unless the image is grey or RGB and holds exactly its pixels.
void require_whole_image(const Image& image);

}  // namespace sketchwarp
