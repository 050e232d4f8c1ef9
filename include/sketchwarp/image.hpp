#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace sketchwarp {

/// 8-bit pixels, row after row with no padding: grey with one channel, RGB with three.
struct Image {
    int width = 0;
    int height = 0;
    int channels = 1;
    std::vector<std::uint8_t> pixels;

    static Image filled(int width, int height, int channels = 1, std::uint8_t value = 0) {
        return {width, height, channels, std::vector(static_cast<std::size_t>(width) * height * channels, value)};
    }

    std::uint8_t* row(int y) { return pixels.data() + static_cast<std::size_t>(y) * width * channels; }
    const std::uint8_t* row(int y) const { return pixels.data() + static_cast<std::size_t>(y) * width * channels; }
};

/// An upright rectangle in pixels, from its top left corner.
struct Box {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;

    bool operator==(const Box&) const = default;
};

}  // namespace sketchwarp
