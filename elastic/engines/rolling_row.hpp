#pragma once

#include <span>
#include <vector>

#include "elastic/pair.hpp"
#include "elastic/scalar_rule.hpp"
#include "sketchwarp/kernel.hpp"

namespace sketchwarp {

/// The matrix a row at a time, each written over the one before. Every path crosses every row, so with `Abandons` it
/// stops at a row that lies wholly above the cutoff. It holds one thread's scratch memory.
template <bool Abandons>
class RollingRow {
public:
    explicit RollingRow(const Recurrence& recurrence) : rule_(recurrence) {}

    /// The row is as long as the shorter series. Counts the pair as completed or abandoned.
    double distance(const Pair& pair, Work& work) {
        return (pair.band.m >= pair.band.n ? last_row(pair, work) : last_row(pair.transposed(), work)).back();
    }

    /// If the pair was abandoned, it is an earlier row, which lies wholly above the cutoff. Valid until the next call.
    std::span<const double> last_row(const Pair& pair, Work& work);

    std::size_t bytes() const { return row_.size() * sizeof(double); }

private:
    ScalarRule rule_;
    /// row_[j + 1] is column j; row_[0] is the border.
    std::vector<double> row_;
};

}  // namespace sketchwarp
