#include "sketchwarp/image_file.hpp"

#include <algorithm>
#include <array>

#include "core/fail.hpp"
#include "core/pixels.hpp"
#include "core/text.hpp"
#include "io/atomic_file.hpp"
#include "io/images/codecs.hpp"
#include "io/input_file.hpp"

namespace sketchwarp {

namespace fs = std::filesystem;

namespace {

/// Room for three samples of 16 bits a pixel.
constexpr std::size_t max_image_file_bytes = 8 * max_image_pixels;

std::string ending_of(const fs::path& path) { return lower_case(path.extension().string()); }

}  // namespace

bool is_image_name(const fs::path& path) {
    constexpr std::array<std::string_view, 7> endings{".png", ".jpg", ".jpeg", ".pbm", ".pgm", ".ppm", ".pnm"};
    return std::ranges::count(endings, ending_of(path)) > 0;
}

void require_image_size(std::size_t width, std::size_t height) {
    if (width == 0 || height == 0) fail("the image has no pixels");
    if (width > max_image_pixels / height) {
        fail("{} x {} pixels are more than the limit of {}", width, height, max_image_pixels);
    }
}

Image decode_image(std::string_view bytes) {
    if (bytes.starts_with("\x89PNG")) return decode_png(bytes);
    if (bytes.starts_with("\xff\xd8")) return decode_jpeg(bytes);
    if (bytes.size() > 2 && bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '6') return decode_pnm(bytes);
    fail("not a PNG, JPEG or PNM image");
}

Image read_image(const fs::path& path) {
    const std::string bytes = read_file(path, max_image_file_bytes);
    try {
        return decode_image(bytes);
    } catch (const Error& error) {
        fail("{}: {}", path.string(), error.what());
    }
}

std::vector<fs::path> list_images(const fs::path& path) {
    std::error_code ignored;  // Reading the file reports the cause.
    if (!fs::is_directory(path, ignored)) return {path};
    std::vector<fs::path> images = list_folder(path, is_image_name);
    std::erase_if(images,
                  [&](const fs::path& file) { return !is_image_name(file) || fs::is_directory(file, ignored); });
    if (images.empty()) fail("{}: the folder has no PNG, JPEG or PNM files", path.string());
    // A picture of one may be written before the next is opened.
    for (const fs::path& image : images) note_input(image);
    return images;
}

void write_image(const fs::path& path, const Image& image) {
    const std::string ending = ending_of(path);
    if (ending == ".png") return write_file(path, encode_png(image));
    if (ending == ".ppm") return write_file(path, encode_pnm(to_rgb(image)));
    if (ending == ".pgm") return write_file(path, encode_pnm(to_grey(image)));
    fail<UsageError>("{}: an image's name must end with .png, .ppm or .pgm", path.string());
}

}  // namespace sketchwarp
