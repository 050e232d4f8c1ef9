// One codec a format. Errors give the cause; the caller adds the file's name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "sketchwarp/image.hpp"

namespace sketchwarp {

Image decode_png(std::string_view bytes);
Image decode_jpeg(std::string_view bytes);
Image decode_pnm(std::string_view bytes);

/// A binary PGM or PPM, by the number of channels.
std::string encode_pnm(const Image& image);

/// Whether the name ends as that of a file that can be decoded.
bool is_image_name(const std::filesystem::path& path);

/// Throws Error if an image of this size is empty or above `max_image_pixels`.
void require_image_size(std::size_t width, std::size_t height);

/// A sample from 0 to `maximum` as one from 0 to 255. Rounding up keeps the small labels of a deep mask above 0.
inline std::uint8_t to_byte(std::uint32_t sample, std::uint32_t maximum) {
    return (sample * 255 + maximum - 1) / maximum;
}

/// Turns an image as its EXIF block (a TIFF header and what follows) asks. A damaged block asks for nothing.
Image turn_upright(Image image, std::string_view exif);

}  // namespace sketchwarp
