#include "sketches/raster.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/pixels.hpp"

namespace sketchwarp {
namespace {

/// A colour as the image's channels hold it.
std::array<std::uint8_t, 3> samples_of(Rgb colour, const Image& image) {
    if (image.channels == 1) return {luma(colour.red, colour.green, colour.blue)};
    return {colour.red, colour.green, colour.blue};
}

}  // namespace

void draw_line(Image& image, double from_x, double from_y, double to_x, double to_y, double thickness, Rgb colour) {
    const auto ink = samples_of(colour, image);
    const double reach = thickness / 2 + 0.5;
    const double dx = to_x - from_x;
    const double dy = to_y - from_y;
    const double squared_length = dx * dx + dy * dy;
    const auto x_at = [&](double y) { return from_x + dx * std::clamp((y - from_y) / dy, 0.0, 1.0); };

    const int bottom = pixel_boundary(std::max(from_y, to_y) + reach, image.height);
    for (int y = pixel_boundary(std::min(from_y, to_y) - reach, image.height); y < bottom; ++y) {
        // Only the part of the line that is within reach of this row can touch it.
        const double upper_x = dy == 0 ? from_x : x_at(y + 0.5 - reach);
        const double lower_x = dy == 0 ? to_x : x_at(y + 0.5 + reach);
        const int right = pixel_boundary(std::max(upper_x, lower_x) + reach, image.width);
        for (int x = pixel_boundary(std::min(upper_x, lower_x) - reach, image.width); x < right; ++x) {
            const double u = x + 0.5 - from_x;
            const double v = y + 0.5 - from_y;
            const double along = squared_length == 0 ? 0 : std::clamp((u * dx + v * dy) / squared_length, 0.0, 1.0);
            const double cover = std::clamp(reach - std::hypot(u - along * dx, v - along * dy), 0.0, 1.0);
            std::uint8_t* pixel = image.row(y) + x * image.channels;
            for (int c = 0; c < image.channels; ++c) pixel[c] = std::lround(pixel[c] + cover * (ink[c] - pixel[c]));
        }
    }
}

void fill_rectangle(Image& image, const Box& box, Rgb colour) {
    const auto ink = samples_of(colour, image);
    const int left = pixel_boundary(box.x, image.width);
    const int right = pixel_boundary(box.x + box.width, image.width);
    const int bottom = pixel_boundary(box.y + box.height, image.height);
    for (int y = pixel_boundary(box.y, image.height); y < bottom; ++y) {
        for (int x = left; x < right; ++x) std::copy_n(ink.begin(), image.channels, image.row(y) + x * image.channels);
    }
}

void draw_rectangle(Image& image, const Box& box, double thickness, Rgb colour) {
    const double edge = std::min({thickness, box.width, box.height});
    fill_rectangle(image, {box.x, box.y, box.width, edge}, colour);
    fill_rectangle(image, {box.x, box.y + box.height - edge, box.width, edge}, colour);
    fill_rectangle(image, {box.x, box.y, edge, box.height}, colour);
    fill_rectangle(image, {box.x + box.width - edge, box.y, edge, box.height}, colour);
}

}  // namespace sketchwarp
