// Sketches as lists of strokes, the form in which they are drawn and reshaped.
#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "sketchwarp/dataset.hpp"
#include "sketchwarp/image.hpp"

namespace sketchwarp {

/// A place on the page, or a step between two. y grows downward.
struct Position {
    double x = 0;
    double y = 0;

    Position operator+(Position other) const { return {x + other.x, y + other.y}; }
    Position operator-(Position other) const { return {x - other.x, y - other.y}; }
    Position operator*(double factor) const { return {x * factor, y * factor}; }
    bool operator==(const Position&) const = default;

    double length() const { return std::sqrt(x * x + y * y); }
};

/// At least one point.
using Stroke = std::vector<Position>;
/// At least one stroke, in drawing order.
using Drawing = std::vector<Stroke>;

/// The first two coordinates of a series that has at least two. A series that is no sketch is one stroke.
Drawing drawing_of(const Dataset& data, std::size_t index);

/// Appends to a data set of two-dimensional sketches.
void add_drawing(Dataset& sketches, const Drawing& drawing, std::string label = {});

Box bounds_of(const Drawing& drawing);

/// The drawing moved to the origin, scaled until its longer side is `side`, and thinned to the points that keep it
/// within `tolerance` of itself (Ramer, Douglas and Peucker).
Drawing simplified(Drawing drawing, double side, double tolerance);

/// How the Quick, Draw! data were simplified, before they were rounded.
inline constexpr double quick_draw_side = 255;
inline constexpr double quick_draw_tolerance = 2;

/// With whole coordinates.
Drawing rounded(Drawing drawing);

}  // namespace sketchwarp
