#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sketchwarp/image.hpp"

namespace sketchwarp {

/// Larger images are refused before they are decoded.
inline constexpr std::size_t max_image_pixels = std::size_t{1} << 28;

/// Reads a PNG, JPEG or PNM (PBM, PGM or PPM) file, whatever its name, as grey or RGB, turned upright by its EXIF
/// orientation. Black is 0, in a PBM too. Transparency is ignored. Deeper samples are scaled to 8 bits and rounded up,
/// so that only 0 becomes 0. Throws an Error that names the file.
Image read_image(const std::filesystem::path& path);

/// The same for the bytes of a file.
Image decode_image(std::string_view bytes);

/// The image files in a folder, known by their endings and in name order; for any other path, that path.
/// Throws Error for a folder that has none.
std::vector<std::filesystem::path> list_images(const std::filesystem::path& path);

/// Writes atomically, in the format that the name ends with: .png, .ppm or .pgm. Throws UsageError for another ending.
void write_image(const std::filesystem::path& path, const Image& image);

/// The bytes of a PNG file.
std::string encode_png(const Image& image);

}  // namespace sketchwarp
