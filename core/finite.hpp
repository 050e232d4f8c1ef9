#pragma once

#include <cstddef>
#include <span>

namespace sketchwarp {

bool all_finite(std::span<const double> values);

/// False if any value is a NaN. `highest` is positive.
bool all_between_zero_and(std::span<const double> values, double highest);

/// Without the last points while they are NaN in every coordinate, which is how arrays pad their shorter series.
std::span<const double> without_padding(std::span<const double> values, std::size_t dimensions);

/// Throws an Error that names series `index` and the place, unless the values are one or more whole, finite points.
void require_finite_points(std::span<const double> values, std::size_t dimensions, std::size_t index);

}  // namespace sketchwarp
