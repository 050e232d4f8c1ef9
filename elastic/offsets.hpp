#pragma once

#include <map>
#include <span>
#include <vector>

#include "elastic/recurrence.hpp"

namespace sketchwarp {

/// The greatest g of WDTW for series of this length. The least weight is then about e^-600, which leaves a cost 47
/// powers of ten before their product underflows.
inline double steepest_weights(std::size_t longer) { return 1200 / static_cast<double>(longer); }

/// A rule's `by_offset`, tabulated. It keeps a table for each length that it meets, which together are no larger than
/// the series that have those lengths.
class Offsets {
public:
    explicit Offsets(const Recurrence& recurrence);

    bool are_used() const { return are_used_; }
    /// Whether the rule multiplies a cost by them; otherwise they are costs.
    bool are_weights() const { return are_weights_; }

    /// An entry for each offset below `longer`, or none if the rule uses none. Throws UsageError if a weight
    /// underflows.
    std::span<const double> of(std::size_t longer) { return are_used_ ? table(longer) : std::span<const double>(); }

private:
    std::span<const double> table(std::size_t longer);

    Recurrence recurrence_;
    bool are_used_;
    bool are_weights_;
    std::map<std::size_t, std::vector<double>> tables_;
};

}  // namespace sketchwarp
