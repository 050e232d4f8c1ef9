// The cost of a given path. It is summed as the engines sum a path, and rounding keeps order. So the distance that they
// compute is never above it, and equals it to the last bit if the path is the one that they took.
#pragma once

#include <span>

#include "elastic/recurrence.hpp"
#include "sketchwarp/dtw.hpp"

namespace sketchwarp {

/// Returns the undivided sum, and sets the cost of each step: that of its two points, plus any price of the step.
double sum_path(Series a, Series b, const Recurrence& recurrence, std::span<PathStep> path);

/// The sum of the straight path from corner to corner, which every band allows. O(m + n).
double straight_path_sum(Series a, Series b, const Recurrence& recurrence);

}  // namespace sketchwarp
