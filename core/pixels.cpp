#include "core/pixels.hpp"

#include "core/fail.hpp"

namespace sketchwarp {

Image cropped(const Image& image, const Box& box) {
    const int left = pixel_boundary(box.x, image.width);
    const int top = pixel_boundary(box.y, image.height);
    Image part = Image::filled(pixel_boundary(box.x + box.width, image.width) - left,
                               pixel_boundary(box.y + box.height, image.height) - top, image.channels);
    for (int y = 0; y < part.height; ++y)
        std::copy_n(image.row(top + y) + left * image.channels, part.width * part.channels, part.row(y));
    return part;
}

Image to_grey(const Image& image) {
    if (image.channels == 1) return image;
    Image grey = Image::filled(image.width, image.height);
    const std::uint8_t* rgb = image.pixels.data();
    for (std::uint8_t& pixel : grey.pixels) {
        pixel = luma(rgb[0], rgb[1], rgb[2]);
        rgb += 3;
    }
    return grey;
}

Image to_rgb(const Image& image) {
    if (image.channels == 3) return image;
    Image colour = Image::filled(image.width, image.height, 3);
    auto sample = colour.pixels.begin();
    for (const std::uint8_t pixel : image.pixels) sample = std::fill_n(sample, 3, pixel);
    return colour;
}

void require_whole_image(const Image& image) {
    if (image.channels != 1 && image.channels != 3)
        fail<UsageError>("an image has 1 or 3 channels, not {}", image.channels);
    if (image.width < 0 || image.height < 0 ||
        image.pixels.size() != static_cast<std::size_t>(image.width) * image.height * image.channels) {
        fail<UsageError>("{} samples do not fill an image of {} x {} x {}", image.pixels.size(), image.width,
                         image.height, image.channels);
    }
}

}  // namespace sketchwarp
