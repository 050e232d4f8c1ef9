// Conversions between masks, contours and boxes, and the distance transform.
#include <algorithm>
#include <cmath>
#include <span>

#include "metrics/checks.hpp"
#include "sketchwarp/localisation.hpp"

namespace sketchwarp {
namespace {

/// (x - column)² + height² as a function of x, lowest from `start` on.
struct Parabola {
    double column;
    double squared_height;
    double start;

    double crossing(const Parabola& left) const {
        return (squared_height + column * column - left.squared_height - left.column * left.column) /
               (2 * (column - left.column));
    }
};

std::vector<double> distances_within_columns(const Image& mask) {
    const std::size_t width = mask.width;
    std::vector<double> distances(mask.pixels.size());
    for (std::size_t i = 0; i < distances.size(); ++i) {
        const double from_above = i < width ? HUGE_VAL : distances[i - width] + 1;
        distances[i] = mask.pixels[i] != 0 ? 0 : from_above;
    }
    for (std::size_t i = distances.size() - width; i-- > 0;) {
        distances[i] = std::min(distances[i], distances[i + width] + 1);
    }
    return distances;
}

void spread_along_row(std::span<double> row, std::vector<Parabola>& envelope) {
    envelope.clear();
    for (std::size_t x = 0; x < row.size(); ++x) {
        // Within a run of the mask, only its two ends can be nearest to a pixel outside.
        const bool within_run = row[x] == 0 && x > 0 && x + 1 < row.size() && row[x - 1] + row[x + 1] == 0;
        if (within_run || std::isinf(row[x])) continue;
        Parabola next{static_cast<double>(x), row[x] * row[x], -HUGE_VAL};
        for (; !envelope.empty(); envelope.pop_back()) {
            next.start = next.crossing(envelope.back());
            if (next.start > envelope.back().start) break;
        }
        envelope.push_back(next);
    }
    if (envelope.empty()) return;
    auto lowest = envelope.rbegin();
    for (std::size_t x = row.size(); x-- > 0;) {
        if (row[x] == 0) continue;
        while (lowest->start > static_cast<double>(x)) ++lowest;
        row[x] = std::sqrt((x - lowest->column) * (x - lowest->column) + lowest->squared_height);
    }
}

}  // namespace

std::optional<Box> box_of(const Image& mask) {
    require_one_channel(mask);
    int left = mask.width;
    int top = mask.height;
    int right = 0;
    int bottom = 0;
    for (int y = 0; y < mask.height; ++y) {
        for (int x = 0; x < mask.width; ++x) {
            if (mask.row(y)[x] == 0) continue;
            left = std::min(left, x);
            top = std::min(top, y);
            right = std::max(right, x + 1);
            bottom = y + 1;
        }
    }
    if (bottom == 0) return std::nullopt;
    return Box{1.0 * left, 1.0 * top, 1.0 * right - left, 1.0 * bottom - top};
}

Image mask_of(const Box& box, int width, int height) {
    require_valid(box);
    if (width < 1 || height < 1) fail("a mask cannot be {} x {} pixels", width, height);
    const auto first_from = [](double edge, double size) {
        return static_cast<int>(std::clamp(std::ceil(edge - 0.5), 0.0, size));
    };
    Image mask = Image::filled(width, height);
    for (int y = first_from(box.y, height); y < first_from(box.y + box.height, height); ++y) {
        std::fill(mask.row(y) + first_from(box.x, width), mask.row(y) + first_from(box.x + box.width, width), 1);
    }
    return mask;
}

Image contour_of(const Image& mask) {
    require_one_channel(mask);
    Image contour = binary_mask(mask, 1);
    const int width = mask.width;
    for (int y = 1; y + 1 < mask.height; ++y) {
        const std::uint8_t* row = mask.row(y);
        std::uint8_t* edge = contour.row(y);
        for (int x = 1; x + 1 < width; ++x) {
            const int least = std::min(std::min(row[x - 1], row[x + 1]), std::min(row[x - width], row[x + width]));
            edge[x] = least != 0 ? 0 : edge[x];
        }
    }
    return contour;
}

Image fill_contour(const Image& contour) {
    require_one_channel(contour);
    Image mask = Image::filled(contour.width, contour.height, 1, 1);
    std::vector<std::pair<int, int>> outside;
    const auto reach = [&](int x, int y) {
        if (x < 0 || y < 0 || x >= mask.width || y >= mask.height) return;
        if (contour.row(y)[x] != 0 || mask.row(y)[x] == 0) return;
        mask.row(y)[x] = 0;
        outside.emplace_back(x, y);
    };
    for (int i = 0; i < std::max(mask.width, mask.height); ++i) {
        reach(i, 0);
        reach(i, mask.height - 1);
        reach(0, i);
        reach(mask.width - 1, i);
    }
    while (!outside.empty()) {
        const auto [x, y] = outside.back();
        outside.pop_back();
        reach(x - 1, y);
        reach(x + 1, y);
        reach(x, y - 1);
        reach(x, y + 1);
    }
    return mask;
}

Image binary_mask(Image image, std::optional<int> threshold) {
    require_one_channel(image);
    if (!threshold) {
        const int highest = std::ranges::max(image.pixels);
        if (std::ranges::any_of(image.pixels, [&](int value) { return value != 0 && value != highest; })) {
            fail("a mask holds several values other than 0: give a threshold, or take each value as a region");
        }
    }
    const int least = threshold.value_or(1);
    for (std::uint8_t& pixel : image.pixels) pixel = pixel >= least ? 1 : 0;
    return image;
}

std::vector<double> distance_transform(const Image& mask) {
    require_one_channel(mask);
    std::vector<double> distances = distances_within_columns(mask);
    std::vector<Parabola> envelope;
    for (std::size_t first = 0; first < distances.size(); first += mask.width) {
        spread_along_row(std::span(distances).subspan(first, mask.width), envelope);
    }
    return distances;
}

}  // namespace sketchwarp
