#pragma once

#include <vector>

#include "elastic/pair.hpp"
#include "elastic/scalar_rule.hpp"
#include "sketchwarp/kernel.hpp"

namespace sketchwarp {

/// The whole matrix, as the recurrence reads. It is the oracle of the other engines, and is never optimised.
class FullMatrix {
public:
    explicit FullMatrix(const Recurrence& recurrence) : rule_(recurrence) {}

    /// Fills in the matrix, whatever the cutoff. Throws Error if it has over 2^30 cells, which take 8 GiB.
    double distance(const Pair& pair, Work& work);

    /// Of the last pair: the distance between the first i points of `a` and the first j of `b`.
    double operator()(std::size_t i, std::size_t j) const { return cells_[i * width_ + j]; }

private:
    ScalarRule rule_;
    std::vector<double> cells_;
    std::size_t width_ = 0;
};

}  // namespace sketchwarp
