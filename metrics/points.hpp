#pragma once

#include <cmath>
#include <cstddef>

#include "core/fail.hpp"
#include "core/finite.hpp"
#include "sketchwarp/dataset.hpp"

namespace sketchwarp {

inline double squared_distance(const double* a, const double* b, std::size_t dimensions) {
    double sum = 0;
    for (std::size_t d = 0; d < dimensions; ++d) sum += (a[d] - b[d]) * (a[d] - b[d]);
    return sum;
}

inline double distance_between(Series a, std::size_t i, Series b, std::size_t j) {
    return std::sqrt(squared_distance(a.point(i), b.point(j), a.dimensions));
}

/// Unlike a series, a set may be empty.
inline void require_point_set(Series points, std::size_t index = 0) {
    if (points.dimensions == 0) fail("points need at least one dimension");
    if (!points.values.empty()) require_finite_points(points.values, points.dimensions, index);
}

inline void require_comparable(Series a, Series b) {
    require_point_set(a, 0);
    require_point_set(b, 1);
    if (a.dimensions != b.dimensions) fail("points of {} and of {} dimensions", a.dimensions, b.dimensions);
}

}  // namespace sketchwarp
