#include "plots/drawings/outlines.hpp"

#include <algorithm>

namespace sketchwarp::plots::outlines {

bool is_sketch(const Dataset& data) { return data.kind() == Dataset::Kind::sketches && data.dimensions() >= 2; }

Box inset(const Box& box, double by) { return {box.x + by, box.y + by, box.width - 2 * by, box.height - 2 * by}; }

Stroke outline_of(const Dataset& data, std::size_t index, std::size_t channel) {
    const Series series = data[index];
    Stroke outline(series.length());
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const double* point = series.point(i);
        outline[i] = (is_sketch(data) ? Position{point[0], point[1]} : Position{1.0 * i, -point[channel]}) * 0.5;
    }
    return outline;
}

void fit(Stroke& points, const Box& from, const Box& to, bool keep_aspect) {
    const double side = std::max(from.width, from.height);
    const auto share = [&](double offset, double extent) {
        const double span = keep_aspect ? side : extent;
        return 0.5 + (span > 0 ? (offset - extent / 2) / span : 0);
    };
    for (Position& point : points) {
        point = {to.x + to.width * share(point.x - from.x, from.width),
                 to.y + to.height * share(point.y - from.y, from.height)};
    }
}

Stroke extremes_of(const Stroke& curve) {
    constexpr std::size_t most_runs = 600;
    if (curve.size() <= 2 * most_runs) return curve;
    Stroke kept;
    for (std::size_t run = 0; run < most_runs; ++run) {
        const auto [low, high] =
            std::ranges::minmax_element(curve.begin() + run * curve.size() / most_runs,
                                        curve.begin() + (run + 1) * curve.size() / most_runs, {}, &Position::y);
        kept.insert(kept.end(), {*std::min(low, high), *std::max(low, high)});
    }
    return kept;
}

void add_outline(Scene& scene, const Dataset& data, std::size_t index, const Stroke& outline, Rgb colour,
                 double weight) {
    if (!is_sketch(data)) {
        scene.lines.push_back({extremes_of(outline), 1.3 * weight, colour});
        return;
    }
    for (std::size_t i = 0; i < outline.size(); ++i) {
        if (data.stroke_starts(index)[i] != 0) scene.lines.push_back({{}, 2 * weight, colour});
        scene.lines.back().points.push_back(outline[i]);
    }
}

}  // namespace sketchwarp::plots::outlines
