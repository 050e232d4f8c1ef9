// The way that a pen went, and points at even steps along it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "sketches/strokes.hpp"

namespace sketchwarp {

/// A straight piece of the pen's path.
struct Segment {
    Position from;
    Position to;
    double length = 0;
    /// The point of the series that stands for it.
    std::size_t point = 0;
    bool in_air = false;
};

/// Walks along a path, which is not empty, and copies what it passes.
class PathWalker {
public:
    PathWalker(std::span<const Segment> path, std::vector<Segment>& passed)
        : ahead_(path), rest_(path.front()), passed_(passed) {}

    /// Credits the way to `point`, and returns the segment that lies ahead. It stops at the end of the path.
    const Segment& advance(double distance, std::size_t point) {
        while (distance >= rest_.length && ahead_.size() > 1) {
            distance -= rest_.length;
            passed_.emplace_back(rest_).point = point;
            ahead_ = ahead_.subspan(1);
            rest_ = ahead_.front();
        }
        if (rest_.length > 0) {
            distance = std::min(distance, rest_.length);
            const Position stop = rest_.from + (rest_.to - rest_.from) * (distance / rest_.length);
            passed_.push_back({rest_.from, stop, distance, point, rest_.in_air});
            rest_.from = stop;
            rest_.length -= distance;
        }
        return rest_;
    }

private:
    std::span<const Segment> ahead_;
    Segment rest_;
    std::vector<Segment>& passed_;
};

/// Cuts a path, which is not empty, into `count` equally long pieces, and calls `visit(i, ahead)` at the middle of
/// piece i. `ahead` is what remains of the segment there, so it starts at that middle.
/// `pieces` becomes the same path, with each segment's `point` the piece that it lies in.
template <class Visit>
void resample_path(std::span<const Segment> path, std::size_t count, std::vector<Segment>& pieces, const Visit& visit) {
    double total = 0;
    for (const Segment& segment : path) total += segment.length;
    const double half_piece = total / (2 * count);
    pieces.clear();
    PathWalker walker(path, pieces);
    for (std::size_t i = 0; i < count; ++i) {
        visit(i, walker.advance(half_piece, i));
        walker.advance(half_piece, i);
    }
}

}  // namespace sketchwarp
