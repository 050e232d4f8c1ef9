// A sketch as a set of points along its ink, for the measures of sketchwarp/recognition.hpp.
#include <algorithm>

#include "core/fail.hpp"
#include "sketches/pen_path.hpp"
#include "sketchwarp/recognition.hpp"

namespace sketchwarp {
namespace {

/// Measured from the centre of the sketch, in shares of its larger side. Each segment's `point` is its own position.
/// A sketch with no ink is one segment of no length.
std::vector<Segment> centred_ink(const Drawing& drawing) {
    const Box box = bounds_of(drawing);
    const double side = std::max(box.width, box.height);
    const auto placed = [&](Position point) {
        return Position{(point.x - box.x - box.width / 2) / side, (point.y - box.y - box.height / 2) / side};
    };
    std::vector<Segment> ink;
    for (const Stroke& stroke : drawing) {
        for (std::size_t i = 1; i < stroke.size(); ++i) {
            const Position from = placed(stroke[i - 1]);
            const Position to = placed(stroke[i]);
            if (const double length = (to - from).length(); length > 0) ink.push_back({from, to, length, ink.size()});
        }
    }
    if (ink.empty()) ink.emplace_back();
    return ink;
}

}  // namespace

Dataset describe_sketches(const Dataset& sketches, std::size_t count, double orientation_weight) {
    if (sketches.dimensions() != 2) fail("descriptors need x and y, not {} dimensions", sketches.dimensions());
    Dataset described(orientation_weight == 0 ? 2 : 4);
    std::vector<Segment> pieces;
    for (std::size_t index = 0; index < sketches.size(); ++index) {
        const std::vector<Segment> ink = centred_ink(drawing_of(sketches, index));
        std::vector<double> values;
        resample_path(ink, count, pieces, [&](std::size_t /*piece*/, const Segment& ahead) {
            values.insert(values.end(), {ahead.from.x, ahead.from.y});
            if (orientation_weight == 0) return;
            // What lies ahead may be too short to have a direction, so that is taken from the whole segment.
            const Segment& whole = ink[ahead.point];
            const Position heading = whole.length > 0 ? (whole.to - whole.from) * (1 / whole.length) : Position{};
            values.push_back(orientation_weight * (heading.x * heading.x - heading.y * heading.y));
            values.push_back(orientation_weight * 2 * heading.x * heading.y);
        });
        described.add(values, sketches.label(index));
    }
    return described;
}

}  // namespace sketchwarp
