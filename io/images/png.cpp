#include <png.h>

#include <csetjmp>
#include <new>

#include "core/fail.hpp"
#include "io/images/codecs.hpp"
#include "sketchwarp/image_file.hpp"

namespace sketchwarp {
namespace {

/// libpng's simplified reader would apply gamma, and so change the samples.
/// An error jumps back to `read`, past no destructor: all state lives in members.
class PngReader {
public:
    explicit PngReader(std::string_view bytes) : rest_(bytes) {}
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    Image read() {
        if (info_ == nullptr) throw std::bad_alloc();
        if (setjmp(png_jmpbuf(png_)) != 0) fail("the PNG file is damaged: {}", cause_);
        png_set_read_fn(png_, this, supply);
        png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        png_read_info(png_, info_);
        require_image_size(png_get_image_width(png_, info_), png_get_image_height(png_, info_));
        read_pixels();

        png_uint_32 exif_bytes = 0;
        png_bytep exif = nullptr;
        png_get_eXIf_1(png_, info_, &exif_bytes, &exif);
        return turn_upright(std::move(image_), {reinterpret_cast<const char*>(exif), exif_bytes});
    }

private:
    static void supply(png_structp png, png_bytep target, std::size_t count) {
        std::string_view& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
        if (count > rest.size()) png_error(png, "it ends early");
        rest.remove_prefix(rest.copy(reinterpret_cast<char*>(target), count));
    }

    static void on_error(png_structp png, png_const_charp cause) {
        static_cast<PngReader*>(png_get_error_ptr(png))->cause_ = cause;
        png_longjmp(png, 1);
    }

    static void on_warning(png_structp /*png*/, png_const_charp /*cause*/) {}

    void read_pixels() {
        png_set_expand(png_);
        png_set_strip_alpha(png_);
        const int passes = png_set_interlace_handling(png_);
        png_read_update_info(png_, info_);
        image_.width = static_cast<int>(png_get_image_width(png_, info_));
        image_.height = static_cast<int>(png_get_image_height(png_, info_));
        image_.channels = png_get_channels(png_, info_);

        const std::size_t row_bytes = png_get_rowbytes(png_, info_);
        std::vector<std::uint8_t>& bytes = image_.pixels;
        bytes.resize(row_bytes * image_.height);
        for (int pass = 0; pass < passes; ++pass) {
            for (int y = 0; y < image_.height; ++y) png_read_row(png_, &bytes[y * row_bytes], nullptr);
        }
        if (png_get_bit_depth(png_, info_) == 16) {
            for (std::size_t i = 0; 2 * i < bytes.size(); ++i)
                bytes[i] = to_byte(bytes[2 * i] << 8 | bytes[2 * i + 1], 65535);
            bytes.resize(bytes.size() / 2);
        }
    }

    std::string_view rest_;
    std::string cause_;
    Image image_;
    png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, on_warning);
    png_infop info_ = png_create_info_struct(png_);
};

}  // namespace

Image decode_png(std::string_view bytes) { return PngReader(bytes).read(); }

std::string encode_png(const Image& image) {
    png_image header{};
    header.version = PNG_IMAGE_VERSION;
    header.width = image.width;
    header.height = image.height;
    header.format = image.channels == 1 ? PNG_FORMAT_GRAY : PNG_FORMAT_RGB;
    header.flags = PNG_IMAGE_FLAG_FAST;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
    std::string bytes(size, '\0');
    if (png_image_write_to_memory(&header, bytes.data(), &size, 0, image.pixels.data(), 0, nullptr) == 0) {
        fail("cannot encode a PNG: {}", static_cast<const char*>(header.message));
    }
    bytes.resize(size);
    return bytes;
}

}  // namespace sketchwarp
