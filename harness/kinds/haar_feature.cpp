// The cost of one Haar feature against its size, with the integral image and without.
#include <numeric>

#include "core/fail.hpp"
#include "harness/kind.hpp"
#include "sketches/doodles.hpp"
#include "vision/integral.hpp"

namespace sketchwarp::harness::haar_feature_kind {
namespace {

using vision::Corner;

/// Windows on each axis.
constexpr int positions = 32;

float summed_directly(const Image& image, const HaarFeature& feature, Corner window) {
    float value = 0;
    for (const HaarRectangle& r : feature.rectangles) {
        std::uint32_t sum = 0;
        for (int y = 0; y < r.height; ++y) {
            const std::uint8_t* first = image.row(window.y + r.y + y) + window.x + r.x;
            sum = std::accumulate(first, first + r.width, sum);
        }
        value += r.weight * static_cast<float>(sum);
    }
    return value;
}

template <class Value>
double sum_over_windows(const Value& value) {
    double total = 0;
    for (int y = 0; y < positions; ++y) {
        for (int x = 0; x < positions; ++x) total += value(Corner{x, y});
    }
    return total;
}

void measure(const Point& point, Measurement& measurement) {
    const int side = static_cast<int>(point.count("side"));
    const HaarFeature feature{{{0, 0, side, side, -1}, {0, 0, side, side / 2, 2}}};
    const Image image =
        draw_doodle_page(max_window_side + positions, max_window_side + positions, point.count("seed")).image;
    const vision::IntegralImage integral(image);
    const auto by_integral = [&] {
        return sum_over_windows([&](Corner window) { return integral.value(feature, window); });
    };
    const auto by_pixels = [&] {
        return sum_over_windows([&](Corner window) { return summed_directly(image, feature, window); });
    };

    const bool is_direct = point.text("method") == "direct";
    double total = 0;
    const double seconds = measurement.time([&] { total = is_direct ? by_pixels() : by_integral(); });
    if (total != (is_direct ? by_integral() : by_pixels())) fail("the two ways to sum a feature disagree");
    measurement.measures.set("seconds", seconds / (positions * positions));
    measurement.theory("seconds", is_direct ? side * side : 1, is_direct);
}

}  // namespace

Kind make() {
    return {.name = "haar-feature",
            .keys = {{.name = "method", .label = "Method", .fallback = "integral", .choices = {"integral", "direct"}},
                     {"side", "Side of the feature (pixels)", "24", whole_number(2, max_window_side)}},
            .labels = {{"seconds", "Time per feature (s)"}},
            .measure = measure};
}

}  // namespace sketchwarp::harness::haar_feature_kind
