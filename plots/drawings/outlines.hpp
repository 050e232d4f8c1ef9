// How a series becomes lines in a box, for the pictures of series and of centres.
#pragma once

#include <cstddef>

#include "plots/drawings/scene.hpp"

namespace sketchwarp::plots::outlines {

inline constexpr Rgb ink{33, 37, 41};
inline constexpr Rgb orange{213, 94, 0};

bool is_sketch(const Dataset& data);

Box inset(const Box& box, double by);

/// The points of a sketch, or one channel of another series against time, with y pointing down. Values are halved, so
/// that no difference between them overflows.
Stroke outline_of(const Dataset& data, std::size_t index, std::size_t channel = 0);

/// Moves and scales points so that `from` fills `to`, or the middle of it if the aspect is kept.
void fit(Stroke& points, const Box& from, const Box& to, bool keep_aspect);

/// A long curve against time is cut down to the extremes of short runs, which look the same.
Stroke extremes_of(const Stroke& curve);

/// Draws the fitted outline of that series, stroke by stroke if it is a sketch. `weight` scales the thickness.
void add_outline(Scene& scene, const Dataset& data, std::size_t index, const Stroke& outline, Rgb colour,
                 double weight = 1);

}  // namespace sketchwarp::plots::outlines
