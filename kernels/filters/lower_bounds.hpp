// Lower bounds on DTW, for any lengths and dimensions.
//
// Claim: each is at most the distance as it is computed, to the last bit, so it needs no margin for rounding.
//
// Each picks some cells of the best path, in the path's order, and adds for each at most that cell's cost. The distance
// adds those costs and more. Rounding keeps order (if x <= y, the rounded x + z is at most the rounded y + z), so the
// bound's running sum never overtakes the path's.
#pragma once

#include <algorithm>
#include <vector>

#include "elastic/band.hpp"
#include "sketchwarp/dataset.hpp"

namespace sketchwarp {

/// LB_Kim, cut to the two cells that every path holds: the first and the last. O(1).
double lb_kim(Series a, Series b, auto cost) {
    const double first = cost(a.point(0), b.point(0));
    if (a.length() == 1 && b.length() == 1) return first;
    return first + cost(a.point(a.length() - 1), b.point(b.length() - 1));
}

/// For each column of a band, the bounding box of the points of `a` that it may meet.
struct Envelope {
    std::vector<double> low;
    std::vector<double> high;

    /// O(m + n) for each dimension, whatever the radius.
    void enclose(Series a, const Band& band);

private:
    std::vector<std::size_t> candidates_;
};

/// LB_Keogh: every path meets each point of `b`, at no less than its cost to the nearest point of its box. O(n).
/// If point j of `b` is 9, and the points of `a` that it may meet lie between 2 and 5, it pays at least the cost to 5.
/// The sum stops once it passes the cutoff. `nearest` is scratch for one point.
double lb_keogh(const Envelope& envelope, Series b, auto cost, double cutoff, double* nearest) {
    const std::size_t dimensions = cost.dimensions();
    double sum = 0;
    for (std::size_t at = 0; at < b.values.size() && sum <= cutoff; at += dimensions) {
        for (std::size_t d = 0; d < dimensions; ++d) {
            nearest[d] = std::min(std::max(b.values[at + d], envelope.low[at + d]), envelope.high[at + d]);
        }
        sum += cost(nearest, &b.values[at]);
    }
    return sum;
}

}  // namespace sketchwarp
