#pragma once

#include <span>

#include "kernels/pairwise.hpp"
#include "sketchwarp/progress.hpp"

namespace sketchwarp {

/// The cost of the straight path from corner to corner, which every band allows. O(m + n). It is summed as DTW sums a
/// path, so the computed distance is never above it.
double straight_path_cost(Series a, Series b, Cost cost);

/// Whether strips beat scalar code, for all the lanes that they waste at their slanted ends.
inline bool strips_pay(const Band& band) { return std::min(band.m, band.n) >= 12 && band.below + band.above >= 12; }

/// The distance of one pair, vectorised across strips of rows and pruned like EAPrunedDTW. It holds one thread's
/// scratch memory.
class StripDtw {
public:
    StripDtw(const DtwRoutines& routines, Cost cost) : routines_(routines), cost_(cost) {}

    /// The last row of the matrix of `pair`; a cell above the cutoff may hold any value above it. The band may end
    /// short of the last column. Valid until the next call.
    std::span<const double> last_row(const Pair& pair, Work& work, const Progress& progress = {});

    /// The distance, or any value above the cutoff if it is above that. Counts the pair as completed or abandoned.
    double distance(const Pair& pair, Work& work, const Progress& progress = {});

    std::size_t bytes() const { return bytes_of(rows_, columns_, row_); }

private:
    Strip lay_out_columns(const Pair& pair);
    void lay_out_rows(Series a, std::size_t first, Strip& strip);

    const DtwRoutines& routines_;
    Cost cost_;
    AlignedBuffer<double> rows_;
    AlignedBuffer<double> columns_;
    AlignedBuffer<double> row_;
};

}  // namespace sketchwarp
