// Rescaling one channel of a series, for any finite values.
#pragma once

#include <span>

namespace sketchwarp {

/// Half of the range, which unlike the range cannot overflow.
double half_range(std::span<const double> values);

/// Brings values of at most that half range to between -1 and 1, where squaring them is safe.
void shrink(std::span<double> values, double half);

/// Gives the values a mean of 0 and a variance of 1, or makes equal values all 0. Its order of operations defines the
/// bits of the feature `znorm`, and of a window in a search for a pattern.
void z_normalise(std::span<double> values);

}  // namespace sketchwarp
