#include <algorithm>
#include <utility>

#include "io/images/codecs.hpp"

namespace sketchwarp {
namespace {

/// Tag 274 of the first directory, or 1, which means upright.
std::uint32_t orientation_of(std::string_view exif) {
    constexpr std::uint32_t orientation_tag = 274;
    constexpr std::size_t entry_bytes = 12;
    constexpr std::size_t value_offset = 8;
    const bool big_endian = exif.starts_with("MM");
    const auto number = [&](std::size_t offset, std::size_t bytes) {
        std::uint32_t value = 0;
        if (offset + bytes > exif.size()) return value;
        for (std::size_t i = 0; i < bytes; ++i) {
            value = value << 8 | static_cast<std::uint8_t>(exif[offset + (big_endian ? i : bytes - 1 - i)]);
        }
        return value;
    };

    if (number(2, 2) != 42) return 1;
    const std::size_t directory = number(4, 4);
    const std::size_t end = std::min(directory + 2 + number(directory, 2) * entry_bytes, exif.size());
    for (std::size_t entry = directory + 2; entry < end; entry += entry_bytes) {
        if (number(entry, 2) == orientation_tag) return number(entry + value_offset, 2);
    }
    return 1;
}

}  // namespace

Image turn_upright(Image image, std::string_view exif) {
    const std::uint32_t orientation = orientation_of(exif);
    if (orientation < 2 || orientation > 8) return image;

    // The stored image is mirrored first, and then transposed.
    const bool mirror_x = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    const bool mirror_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    const bool transpose = orientation >= 5;
    Image upright = Image::filled(image.width, image.height, image.channels);
    if (transpose) std::swap(upright.width, upright.height);
    for (int y = 0; y < image.height; ++y) {
        const int v = mirror_y ? image.height - 1 - y : y;
        for (int x = 0; x < image.width; ++x) {
            const int u = mirror_x ? image.width - 1 - x : x;
            std::uint8_t* target = upright.row(transpose ? u : v) + (transpose ? v : u) * image.channels;
            for (int c = 0; c < image.channels; ++c) target[c] = image.row(y)[x * image.channels + c];
        }
    }
    return upright;
}

}  // namespace sketchwarp
