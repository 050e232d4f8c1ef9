#include "sketches/strokes.hpp"

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <utility>

namespace sketchwarp {
namespace {

double distance_to_segment(Position point, Position from, Position to) {
    const Position along = to - from;
    const Position offset = point - from;
    const double squared_length = along.x * along.x + along.y * along.y;
    if (squared_length == 0) return offset.length();
    const double share = std::clamp((offset.x * along.x + offset.y * along.y) / squared_length, 0.0, 1.0);
    return (offset - along * share).length();
}

Stroke thinned(const Stroke& stroke, double tolerance) {
    Stroke kept{stroke.front()};
    std::vector<std::size_t> ends{stroke.size() - 1};
    for (std::size_t start = 0; start + 1 < stroke.size();) {
        const std::size_t end = ends.back();
        std::size_t farthest = start;
        double worst = tolerance;
        for (std::size_t i = start + 1; i < end; ++i) {
            const double distance = distance_to_segment(stroke[i], stroke[start], stroke[end]);
            if (distance > worst) std::tie(worst, farthest) = std::pair(distance, i);
        }
        if (farthest != start) {
            ends.push_back(farthest);
        } else {
            kept.push_back(stroke[end]);
            ends.pop_back();
            start = end;
        }
    }
    return kept;
}

}  // namespace

Drawing drawing_of(const Dataset& data, std::size_t index) {
    const Series series = data[index];
    const auto starts = data.stroke_starts(index);
    Drawing drawing;
    for (std::size_t i = 0; i < series.length(); ++i) {
        if (i == 0 || (!starts.empty() && starts[i] != 0)) drawing.emplace_back();
        drawing.back().push_back({series.point(i)[0], series.point(i)[1]});
    }
    return drawing;
}

void add_drawing(Dataset& sketches, const Drawing& drawing, std::string label) {
    std::vector<double> values;
    std::vector<std::uint8_t> starts;
    for (const Stroke& stroke : drawing) {
        for (const Position point : stroke) values.insert(values.end(), {point.x, point.y});
        starts.push_back(1);
        starts.resize(values.size() / 2);
    }
    sketches.add(values, std::move(label), starts);
}

Box bounds_of(const Drawing& drawing) {
    Position low = drawing.front().front();
    Position high = low;
    for (const Stroke& stroke : drawing) {
        for (const Position point : stroke) {
            low = {std::min(low.x, point.x), std::min(low.y, point.y)};
            high = {std::max(high.x, point.x), std::max(high.y, point.y)};
        }
    }
    return {low.x, low.y, high.x - low.x, high.y - low.y};
}

Drawing simplified(Drawing drawing, double side, double tolerance) {
    const Box box = bounds_of(drawing);
    const double extent = std::max(box.width, box.height);
    for (Stroke& stroke : drawing) {
        for (Position& point : stroke) {
            point = extent > 0 ? Position{(point.x - box.x) / extent, (point.y - box.y) / extent} * side : Position{};
        }
        stroke = thinned(stroke, tolerance);
    }
    return drawing;
}

Drawing rounded(Drawing drawing) {
    for (Stroke& stroke : drawing) {
        for (Position& point : stroke) point = {std::round(point.x), std::round(point.y)};
    }
    return drawing;
}

}  // namespace sketchwarp
