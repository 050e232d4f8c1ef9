// DTW between given series. The distance is the least sum of point costs over paths from the first pair of points to
// the last, by steps right, up or diagonal, each of weight 1. No root is taken. `Options::measure` puts another
// measure in its place.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "sketchwarp/dataset.hpp"
#include "sketchwarp/neighbour_queue.hpp"
#include "sketchwarp/options.hpp"
#include "sketchwarp/progress.hpp"

namespace sketchwarp {

/// The distance if it is at most the cutoff, and infinity otherwise. O(mn) time and O(m + n) memory.
/// The cost defaults to squared. Throws Error if a series is empty or not finite, if the dimensions differ, or if
/// the distance overflows a double and the cutoff does not rule it out. The functions below refuse an overflow too.
/// Where the steps or the window allow no path, it throws Error, while a matrix and a search give infinity.
double dtw(Series a, Series b, const Options& options = {}, double cutoff = infinity, const Progress& progress = {});

/// Point i of the first series is matched with point j of the second.
struct PathStep {
    std::size_t i = 0;
    std::size_t j = 0;
    /// What the step to them adds to the distance. For Fréchet and soft-DTW it is the two points' own cost.
    double cost = 0;
    /// False where ERP, LCSS or EDR leave a point without a partner.
    bool matched = true;
};

/// A path of least cost from (0, 0) to (m - 1, n - 1). O(mn) time. A long pair takes O(m + n) memory under DTW and ADTW
/// in a band, a byte a cell under long steps, and otherwise O(n sqrt(m)). Throws Error if there is no path, and
/// UsageError for independent channels.
std::vector<PathStep> warping_path(Series a, Series b, const Options& options = {}, const Progress& progress = {});

/// Receives one or more whole rows of a matrix; rows come in order.
using RowSink = std::function<void(std::span<const double> rows)>;

/// The distance from each series of `a` (a row) to each series of `b`, streamed in memory linear in the data.
void distance_matrix(const Dataset& a, const Dataset& b, const Options& options, const RowSink& sink,
                     const Progress& progress = {});

/// The distances within one data set. Each pair is computed once if the matrix takes at most 1 GiB; a larger one is
/// streamed.
void distance_matrix(const Dataset& data, const Options& options, const RowSink& sink, const Progress& progress = {});

}  // namespace sketchwarp
