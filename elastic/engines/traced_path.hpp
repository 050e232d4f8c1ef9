#pragma once

#include <vector>

#include "elastic/pair.hpp"
#include "elastic/recurrence.hpp"
#include "sketchwarp/dtw.hpp"

namespace sketchwarp {

/// A best path for any rule and region, in O(n sqrt(m)) memory. Its costs are left at 0: see `price_path`. For a soft
/// rule it goes back from the end by the likeliest step each time. Throws Overflow.
std::vector<PathStep> traced_path(const Pair& pair, const Recurrence& recurrence, const Progress& progress = {});

}  // namespace sketchwarp
