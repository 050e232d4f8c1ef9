#include <array>
#include <csetjmp>
#include <cstdio>

// These need <cstdio> first, and each other in this order.
#include <jpeglib.h>
//
#include <jerror.h>

#include "core/fail.hpp"
#include "io/images/codecs.hpp"

namespace sketchwarp {
namespace {

/// Each scan of a progressive file is a pass over the whole image. Encoders write about ten.
constexpr int max_scans = 256;

/// Inks are stored inverted, as Adobe's programs write them.
void cmyk_to_rgb(Image& image) {
    const std::size_t count = image.pixels.size() / 4;
    for (std::size_t i = 0; i < count; ++i) {
        const int key = image.pixels[4 * i + 3];
        for (std::size_t c = 0; c < 3; ++c) image.pixels[3 * i + c] = (image.pixels[4 * i + c] * key + 127) / 255;
    }
    image.pixels.resize(3 * count);
    image.channels = 3;
}

/// An error jumps back to `read`, past no destructor: all state lives in members.
class JpegReader {
public:
    JpegReader() {
        jpeg_.err = jpeg_std_error(&errors_);
        jpeg_.client_data = this;
        errors_.error_exit = on_error;
        errors_.emit_message = on_message;
        monitor_.progress_monitor = on_progress;
    }
    JpegReader(const JpegReader&) = delete;
    JpegReader& operator=(const JpegReader&) = delete;
    ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }

    Image read(std::string_view bytes) {
        if (setjmp(escape_) != 0) fail("cannot decode the JPEG file: {}", cause());
        jpeg_create_decompress(&jpeg_);
        jpeg_.progress = &monitor_;
        jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
        jpeg_save_markers(&jpeg_, JPEG_APP0 + 1, 0xffff);
        jpeg_read_header(&jpeg_, TRUE);
        require_image_size(jpeg_.image_width, jpeg_.image_height);
        read_pixels();
        return turn_upright(std::move(image_), exif());
    }

private:
    static JpegReader& owner(j_common_ptr jpeg) { return *static_cast<JpegReader*>(jpeg->client_data); }

    static void on_error(j_common_ptr jpeg) { std::longjmp(owner(jpeg).escape_, 1); }

    /// libjpeg only warns of lost pixels, and paints them grey.
    static void on_message(j_common_ptr jpeg, int /*level*/) {
        for (const int loss : {JWRN_JPEG_EOF, JWRN_HIT_MARKER, JWRN_HUFF_BAD_CODE, JWRN_MUST_RESYNC}) {
            if (jpeg->err->msg_code == loss) on_error(jpeg);
        }
    }

    static void on_progress(j_common_ptr jpeg) {
        if (owner(jpeg).jpeg_.input_scan_number > max_scans) on_error(jpeg);
    }

    std::string cause() {
        if (jpeg_.input_scan_number > max_scans) return fmt::format("it has more than {} scans", max_scans);
        std::array<char, JMSG_LENGTH_MAX> text{};
        errors_.format_message(reinterpret_cast<j_common_ptr>(&jpeg_), text.data());
        return text.data();
    }

    void read_pixels() {
        if (jpeg_.out_color_space == JCS_UNKNOWN) fail("the JPEG file is not grey, RGB or CMYK");
        jpeg_start_decompress(&jpeg_);
        image_ = Image::filled(static_cast<int>(jpeg_.output_width), static_cast<int>(jpeg_.output_height),
                               jpeg_.output_components);
        for (int y = 0; y < image_.height; ++y) {
            JSAMPROW row = image_.row(y);
            jpeg_read_scanlines(&jpeg_, &row, 1);
        }
        if (image_.channels == 4) cmyk_to_rgb(image_);
    }

    std::string_view exif() const {
        constexpr std::string_view signature("Exif\0\0", 6);
        for (jpeg_saved_marker_ptr marker = jpeg_.marker_list; marker != nullptr; marker = marker->next) {
            const std::string_view block(reinterpret_cast<const char*>(marker->data), marker->data_length);
            if (block.starts_with(signature)) return block.substr(signature.size());
        }
        return {};
    }

    jpeg_decompress_struct jpeg_{};
    jpeg_error_mgr errors_{};
    jpeg_progress_mgr monitor_{};
    std::jmp_buf escape_{};
    Image image_;
};

}  // namespace

Image decode_jpeg(std::string_view bytes) { return JpegReader().read(bytes); }

}  // namespace sketchwarp
