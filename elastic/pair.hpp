#pragma once

#include "elastic/band.hpp"
#include "sketchwarp/dataset.hpp"
#include "sketchwarp/neighbour_queue.hpp"

namespace sketchwarp {

/// One comparison: `a` gives the rows of the matrix, and `b` its columns.
struct Pair {
    Series a;
    Series b;
    Band band;
    /// A distance above it may be reported as infinity.
    double cutoff = infinity;

    static Pair of(Series a, Series b, const Window& window, double cutoff = infinity) {
        return {a, b, Band::of(window, a.length(), b.length()), cutoff};
    }

    /// The same comparison in the other order. Under a symmetric rule the distance keeps its bits, as each path keeps
    /// its order of sums.
    Pair transposed() const { return {b, a, band.transposed(), cutoff}; }
};

}  // namespace sketchwarp
