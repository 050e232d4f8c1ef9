// What the sweep that records paths is given. It is compiled once for each instruction set, so this is plain data.
#pragma once

#include "elastic/engines/routines.hpp"

namespace sketchwarp::clustering {

inline constexpr std::size_t pass_rows = 4;

/// Where a path comes to one cell from, with a bit for each lane: from the left if that is less than both the others,
/// or else from above if that is less than the diagonal, or else diagonally.
struct Choice {
    std::uint8_t up;
    std::uint8_t left;
};

/// `pass_rows` rows of the matrices.
struct Pass {
    /// The columns that some lane may use in some row.
    std::size_t begin;
    std::size_t end;
    /// Those that need no fence, as every lane may use them in every row.
    std::size_t open_begin;
    std::size_t open_end;
};

/// One centre, which gives the rows, against a block of series, by DTW under the squared cost.
struct TraceJob {
    /// Its recurrence, query, rows, block and row are used. The rows are a multiple of `pass_rows`.
    BlockJob<double> sweep;
    const Pass* passes = nullptr;
    /// For each row two vectors: the first column that each lane may use, and one past its last.
    const double* fences = nullptr;
    /// Receives the cells of pass after pass, each column after column, each from the top down.
    Choice* choices = nullptr;
};

struct TraceRoutines {
    std::size_t lanes;
    void (*trace)(const TraceJob&);
};

}  // namespace sketchwarp::clustering
