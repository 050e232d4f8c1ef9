// The cost of a given path. It is summed as the engines sum a path, and rounding keeps order. So the raw value that
// they compute is never above it, and equals it to the last bit if the path is the one that they took.
#pragma once

#include <span>

#include "elastic/scalar_rule.hpp"
#include "sketchwarp/dtw.hpp"

namespace sketchwarp {

/// Returns the raw value, and sets each step's `cost` to its undivided part of the distance, and whether it is
/// `matched`.
double price_path(Series a, Series b, const Recurrence& recurrence, std::span<PathStep> path);

/// The raw value of the straight path from corner to corner, which every band allows, though no parallelogram need.
/// O(m + n).
double straight_path_sum(Series a, Series b, ScalarRule& rule);

}  // namespace sketchwarp
