#pragma once

#include <span>

#include "elastic/engines/memory.hpp"
#include "elastic/engines/routines.hpp"
#include "elastic/pair.hpp"
#include "elastic/scalar_rule.hpp"
#include "simd/aligned_buffer.hpp"
#include "sketchwarp/progress.hpp"

namespace sketchwarp {

/// The engine with one pair across the lanes. It cuts the matrix into strips of rows for vector/strip.hpp, and between
/// strips drops the dead columns at both ends, as PrunedRow does. It holds one thread's scratch memory.
class Strips {
public:
    /// The instruction set is not `scalar`.
    Strips(const Recurrence& recurrence, Isa isa);

    /// How many rows a strip has.
    std::size_t height() const { return routines_.strip_height; }

    /// The last row of the matrix of `pair`; a cell above the cutoff may hold any value above it. The band may end
    /// short of the last column. Valid until the next call.
    std::span<const double> last_row(const Pair& pair, Work& work, const Progress& progress = {});

    /// The distance, or any value above the cutoff if it is above that. Counts the pair as completed or abandoned.
    double distance(const Pair& pair, Work& work, const Progress& progress = {});

    std::size_t bytes() const { return bytes_of(rows_, columns_, diagonals_, row_); }

private:
    StripJob lay_out_columns(const Pair& pair);
    void lay_out_offsets(const Band& band, StripJob& strip);
    void lay_out_rows(const Pair& pair, StripJob& strip);

    const EngineRoutines& routines_;
    ScalarRule rule_;
    /// Whether the rule reads the points before a cell's own.
    bool looks_back_;
    /// The strip's first steps, its last steps, its points and the points before those.
    AlignedBuffer<double> rows_;
    AlignedBuffer<double> columns_;
    AlignedBuffer<double> diagonals_;
    AlignedBuffer<double> row_;
};

}  // namespace sketchwarp
