// Netpbm's formats: P1 to P3 are PBM, PGM and PPM as text, and P4 to P6 the same in binary.
#include <algorithm>
#include <charconv>

#include "core/fail.hpp"
#include "io/images/codecs.hpp"

namespace sketchwarp {
namespace {

class PnmReader {
public:
    explicit PnmReader(std::string_view bytes) : kind_(bytes[1] - '0'), rest_(bytes.substr(2)) {}

    Image read() {
        const std::size_t width = number();
        const std::size_t height = number();
        require_image_size(width, height);
        if (kind_ != 1 && kind_ != 4) maximum_ = number();
        if (maximum_ < 1 || maximum_ > 65535) fail("the PNM maximum {} is not from 1 to 65535", maximum_);

        const int channels = kind_ % 3 == 0 ? 3 : 1;
        const std::size_t row_bytes = kind_ == 4 ? (width + 7) / 8 : width * channels * (is_deep() ? 2 : 1);
        if (kind_ > 3) skip_separator();
        if (rest_.size() < row_bytes * height) fail_short();

        Image image = Image::filled(static_cast<int>(width), static_cast<int>(height), channels);
        for (int y = 0; y < image.height; ++y) {
            if (kind_ <= 3) {
                std::generate_n(image.row(y), width * channels, [this] { return text_sample(); });
            } else {
                const auto* row = reinterpret_cast<const std::uint8_t*>(rest_.data()) + y * row_bytes;
                read_binary_row(row, image.row(y), width * channels);
            }
        }
        return image;
    }

private:
    [[noreturn]] static void fail_short() { fail("the PNM file ends before its last pixel"); }

    bool is_deep() const { return kind_ > 3 && maximum_ > 255; }

    /// One character of white space, or a comment with its line end.
    void skip_separator() {
        const std::size_t last = rest_.starts_with('#') ? rest_.find_first_of("\r\n") : 0;
        if (last >= rest_.size()) fail_short();
        rest_.remove_prefix(last + 1);
    }

    void skip_to_token() {
        while (rest_.empty() || std::string_view("# \t\r\n\v\f").find(rest_[0]) != std::string_view::npos) {
            skip_separator();
        }
    }

    std::uint32_t number(std::size_t most_digits = 10) {
        skip_to_token();
        std::uint32_t value = 0;
        const auto [end, error] =
            std::from_chars(rest_.data(), rest_.data() + std::min(most_digits, rest_.size()), value);
        if (error != std::errc()) fail("the PNM file has something else where a number should be");
        rest_.remove_prefix(end - rest_.data());
        return value;
    }

    std::uint8_t scaled(std::uint32_t sample) const {
        if (sample > maximum_) fail("a PNM sample of {} is above the maximum of {}", sample, maximum_);
        return to_byte(sample, maximum_);
    }

    /// The digits of a PBM need no space between them, and 1 is black.
    std::uint8_t text_sample() { return kind_ == 1 ? 255 - scaled(number(1)) : scaled(number()); }

    void read_binary_row(const std::uint8_t* from, std::uint8_t* to, std::size_t samples) const {
        if (kind_ == 4) {
            for (std::size_t i = 0; i < samples; ++i) to[i] = (from[i / 8] & 0x80 >> i % 8) != 0 ? 0 : 255;
        } else if (maximum_ == 255) {
            std::copy_n(from, samples, to);
        } else {
            for (std::size_t i = 0; i < samples; ++i)
                to[i] = scaled(is_deep() ? from[2 * i] << 8 | from[2 * i + 1] : from[i]);
        }
    }

    int kind_;
    std::string_view rest_;
    std::uint32_t maximum_ = 1;
};

}  // namespace

Image decode_pnm(std::string_view bytes) { return PnmReader(bytes).read(); }

std::string encode_pnm(const Image& image) {
    std::string bytes = fmt::format("P{}\n{} {}\n255\n", image.channels == 1 ? 5 : 6, image.width, image.height);
    return bytes.append(image.pixels.begin(), image.pixels.end());
}

}  // namespace sketchwarp
