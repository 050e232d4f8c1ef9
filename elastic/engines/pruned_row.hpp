#pragma once

#include <vector>

#include "elastic/pair.hpp"
#include "elastic/scalar_rule.hpp"
#include "sketchwarp/kernel.hpp"

namespace sketchwarp {

/// EAPrunedDTW (Herrmann and Webb, 2021), for any rule. A cell above the cutoff is dead: no path through it can matter.
/// Each row starts at the first live column of the row before, and ends where nothing alive leads further. It holds
/// one thread's scratch memory.
class PrunedRow {
public:
    explicit PrunedRow(const Recurrence& recurrence) : rule_(recurrence) {}

    /// The distance, or infinity if it is above the cutoff. Counts the pair as completed or abandoned.
    double distance(const Pair& pair, Work& work);

private:
    ScalarRule rule_;
    /// row_[j + 1] is column j; row_[0] is the border.
    std::vector<double> row_;
};

}  // namespace sketchwarp
