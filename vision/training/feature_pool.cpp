#include "vision/training/feature_pool.hpp"

#include <algorithm>
#include <array>

namespace sketchwarp::vision {
namespace {

constexpr std::array<Size, 5> grids{{{2, 1}, {1, 2}, {3, 1}, {1, 3}, {2, 2}}};

/// Calls `visit(grid, cell, places)` for each shape that fits, where `places` counts its positions on each axis.
template <class Visit>
void for_each_shape(Size window, const Visit& visit) {
    for (int height = window.height; height >= 1; --height) {
        for (int width = window.width; width >= 1; --width) {
            for (const Size grid : grids) {
                const Size places{window.width - grid.width * width + 1, window.height - grid.height * height + 1};
                if (places.width > 0 && places.height > 0) visit(grid, Size{width, height}, places);
            }
        }
    }
}

}  // namespace

HaarFeature GridFeature::rectangles() const {
    const HaarRectangle whole{x, y, columns * cell_width, rows * cell_height, -1};
    const auto cell = [&](int column, int row, int weight) {
        return HaarRectangle{x + column * cell_width, y + row * cell_height, cell_width, cell_height,
                             static_cast<float>(weight)};
    };
    if (columns == rows) return {{whole, cell(0, 0, 2), cell(1, 1, 2)}};
    return {{whole, cell(columns / 2, rows / 2, columns * rows)}};
}

std::vector<GridFeature> enumerate_features(Size window, std::size_t most, Random& random) {
    std::size_t left = 0;
    for_each_shape(window, [&](Size, Size, Size places) { left += places.width * places.height; });

    std::vector<GridFeature> features;
    const std::size_t wanted = std::min(most, left);
    features.reserve(wanted);
    const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
    for_each_shape(window, [&](Size grid, Size cell, Size places) {
        for (int place = 0; place < places.width * places.height; ++place, --left) {
            if (random.below(left) >= wanted - features.size()) continue;
            features.push_back({byte(grid.width), byte(grid.height), byte(place % places.width),
                                byte(place / places.width), byte(cell.width), byte(cell.height)});
        }
    });
    return features;
}

}  // namespace sketchwarp::vision
