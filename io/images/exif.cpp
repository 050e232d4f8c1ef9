#include <libexif/exif-data.h>

#include <memory>
#include <new>
#include <utility>

#include "io/images/codecs.hpp"

namespace sketchwarp {
namespace {

/// From 1, which means upright, to 8.
int orientation_of(std::string_view exif) {
    if (exif.empty()) return 1;
    const std::unique_ptr<ExifData, void (*)(ExifData*)> data(exif_data_new(), exif_data_unref);
    if (!data) throw std::bad_alloc();
    // libexif expects the signature that precedes the block in a JPEG file.
    const std::string block = std::string("Exif\0\0", 6).append(exif);
    exif_data_load_data(data.get(), reinterpret_cast<const unsigned char*>(block.data()), block.size());
    const ExifEntry* const entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    if (entry == nullptr || entry->size < sizeof(ExifShort)) return 1;
    return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

}  // namespace

Image turn_upright(Image image, std::string_view exif) {
    const int orientation = orientation_of(exif);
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
