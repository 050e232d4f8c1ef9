#include "vision/pyramid.hpp"

#include <algorithm>
#include <cmath>

#include "core/quotient.hpp"

namespace sketchwarp::vision {
namespace {

/// Ties go to the even number.
int nearest(double value) { return static_cast<int>(std::lrint(value)); }

/// Products with a scale are taken in float.
int scaled(int length, float scale) { return nearest(static_cast<float>(length) * scale); }

bool is_within(int side, int least, int most) { return side >= least && (most == 0 || side <= most); }

std::vector<float> choose_scales(Size image, Size window, const DetectOptions& options) {
    std::vector<float> all;
    for (double s = 1; std::rint(window.width * s) <= image.width && std::rint(window.height * s) <= image.height;
         s *= options.scale) {
        all.push_back(static_cast<float>(s));
    }

    std::vector<float> chosen;
    std::ranges::copy_if(all, std::back_inserter(chosen), [&](float scale) {
        return is_within(scaled(window.width, scale), options.min_size.width, options.max_size.width) &&
               is_within(scaled(window.height, scale), options.min_size.height, options.max_size.height);
    });
    if (!chosen.empty() || all.empty()) return chosen;
    return {std::ranges::min(all, {}, [&](float scale) {
        return std::hypot(scaled(window.width, scale) - options.min_size.width,
                          scaled(window.height, scale) - options.min_size.height);
    })};
}

}  // namespace

std::vector<Slice> plan_slices(Size image, Size window, const DetectOptions& options) {
    std::vector<Slice> slices;
    int stripes = 0;
    for (const float scale : choose_scales(image, window, options)) {
        const Size size{nearest(static_cast<float>(image.width) / scale),
                        nearest(static_cast<float>(image.height) / scale)};
        const Size positions{size.width - window.width + 1, size.height - window.height + 1};
        if (positions.width <= 0 || positions.height <= 0) continue;
        const int step = scale < 2 ? 2 : 1;

        // OpenCV cuts the rows into stripes, which now and then fall one row short.
        if (stripes == 0) stripes = divided_up(positions.width, 32);
        const int rows_in_stripes = stripes * std::max(1, divided_up(positions.height / step, stripes));
        const Level level{scale, size, step, divided_up(positions.width, step),
                          std::min(divided_up(positions.height, step), rows_in_stripes)};

        const int slice_rows = divided_up(level.rows, divided_up(level.rows, tile_rows));
        for (int row = 0; row < level.rows; row += slice_rows) {
            slices.push_back({level, row, std::min(slice_rows, level.rows - row)});
        }
    }
    return slices;
}

Box box_of(const Level& level, Size window, int column, int row) {
    const auto in_image = [&](int length) { return static_cast<double>(scaled(length, level.scale)); };
    return {in_image(column * level.step), in_image(row * level.step), in_image(window.width), in_image(window.height)};
}

Tap tap_of(int index, int from, int to) {
    const double ratio = 1 / (static_cast<double>(to) / from);
    const double position = std::clamp(ratio * (std::min(index, to - 1) + 0.5) - 0.5, 0.0, from - 1.0);
    const int first = static_cast<int>(position);
    return {first, nearest((position - first) * tap_unit)};
}

Image resized_part(const Image& image, Size resized, int x, int y, Size part) {
    std::vector<Tap> columns(part.width);
    for (int u = 0; u < part.width; ++u) columns[u] = tap_of(x + u, image.width, resized.width);

    Image result = Image::filled(part.width, part.height);
    for (int v = 0; v < part.height; ++v) {
        const Tap row = tap_of(y + v, image.height, resized.height);
        const std::uint8_t* upper = image.row(row.first);
        const std::uint8_t* lower = image.row(std::min(row.first + 1, image.height - 1));
        const auto blended = [&](int u) { return upper[u] * (tap_unit - row.weight) + lower[u] * row.weight; };
        std::ranges::transform(columns, result.row(v), [&](Tap column) {
            const int sum = blended(column.first) * (tap_unit - column.weight) +
                            blended(std::min(column.first + 1, image.width - 1)) * column.weight;
            return static_cast<std::uint8_t>((sum + tap_unit * tap_unit / 2) / (tap_unit * tap_unit));
        });
    }
    return result;
}

}  // namespace sketchwarp::vision
