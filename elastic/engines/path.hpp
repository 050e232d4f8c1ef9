#pragma once

#include <vector>

#include "elastic/pair.hpp"
#include "elastic/recurrence.hpp"
#include "sketchwarp/dtw.hpp"

namespace sketchwarp {

/// A path of least cost, in O(m + n) memory for a rule with fixed steps in a band, and otherwise by `traced_path`. Its
/// costs are left at 0: see `price_path`. Throws Overflow.
std::vector<PathStep> best_path(const Pair& pair, const Recurrence& recurrence, Isa isa, const Progress& progress = {});

}  // namespace sketchwarp
