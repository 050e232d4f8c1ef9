#pragma once

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "sketchwarp/image.hpp"

namespace sketchwarp::testing {

inline int between(Random& random, int least, int most) {
    return least + static_cast<int>(random.below(most - least + 1));
}

/// Waves and grain, with flat and saturated regions.
inline Image textured_image(int width, int height, Random& random) {
    Image image = Image::filled(width, height);
    const double across = random.uniform(0.02, 0.4);
    const double down = random.uniform(0.02, 0.4);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const double grey = 150 + 130 * std::sin(across * x) * std::cos(down * y) + random.uniform(-60, 60);
            image.row(y)[x] = (x / 40 + y / 40) % 5 == 4 ? 255 : static_cast<int>(std::clamp(grey, 0.0, 255.0));
        }
    }
    return image;
}

}  // namespace sketchwarp::testing
