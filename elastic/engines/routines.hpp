// What the vector engines are given and give back. They are compiled once for each instruction set, and only plain
// data may cross that border: see simd/target.hpp.
//
// A cell is called dead if it is above the cutoff, and alive otherwise. No path through a dead cell can matter, so an
// engine may skip it, or leave any other dead value in its place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "elastic/recurrence.hpp"
#include "simd/dispatch.hpp"

namespace sketchwarp {

/// The value of a cell that no path reaches: infinity, or in an integer lane the top, at which sums saturate.
template <class T>
inline constexpr T unreachable = std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity()
                                                                      : std::numeric_limits<T>::max();

/// A value of the query. An integer is repeated to fill 32 bits, as the byte 0x07 becomes 0x07070707, because x86
/// copies 32 bits from memory to a whole vector for free, and fewer only with a shuffle.
template <class T>
using Word = std::conditional_t<std::is_integral_v<T>, std::uint32_t, T>;

/// References side by side, one in each lane. A column is one point of each, and has a vector for each channel, which
/// is a coordinate or, for boxes, its low or its high end. With two lanes, the references p and q of points (x, y) lie
/// as px0 qx0, py0 qy0, px1 qx1, py1 qy1, and so on. What lies past a lane's own length is arbitrary.
template <class T>
struct Block {
    const T* values = nullptr;
    const std::uint32_t* lengths = nullptr;
    std::size_t used_lanes = 0;
    std::size_t shortest = 0;
    std::size_t longest = 0;
};

/// The diagonals -below <= j - i <= above, which cover the bands of all the lanes of a block.
struct Reach {
    std::size_t below = 0;
    std::size_t above = 0;
};

/// How many dead cells a sweep skips.
enum class Pruning {
    none,
    /// It stops once a whole row is dead in every lane.
    rows,
    /// It also skips the columns, at both ends of a row, that are dead in every lane.
    columns,
};

/// The distance from the query to the reference in one lane.
template <class T>
struct LaneResult {
    std::uint32_t lane;
    T value;
};

/// How many diagonals a fence extends past the reach on each side.
inline constexpr std::size_t fence_margin = 8;

/// One query against one block, in lanes of type T.
template <class T>
struct BlockJob {
    Recurrence recurrence;
    /// The query's points, each of which is a row of the matrix.
    const Word<T>* query = nullptr;
    std::size_t rows = 0;
    Block<T> block;
    /// Several rows are computed together, so without a fence a few cells beyond the reach are used too.
    Reach reach;
    /// Keeps each lane to its own band, or is null. It has a vector for each diagonal: the lowest value in the lanes
    /// that may use it, and `unreachable` in the others.
    const T* fence = nullptr;
    /// If the rule uses offsets: its vector for the main diagonal, with those for the others before and after it.
    const T* by_offset = nullptr;
    /// A point of zeros, and a column of them.
    const Word<T>* no_words = nullptr;
    const T* no_values = nullptr;
    /// How many low bits of each cost to drop. Only the costs of boxes heed it.
    unsigned shift = 0;
    /// The cutoff, in the units of the lanes.
    T threshold = unreachable<T>;
    Pruning pruning = Pruning::none;
    /// Scratch for `block.longest + 1` vectors.
    T* row = nullptr;
    /// Receives the lanes whose distance is at most the threshold.
    LaneResult<T>* results = nullptr;
};

struct BlockOutcome {
    std::size_t results = 0;
    /// How many vectors of cells were computed.
    std::size_t vectors = 0;
};

/// The vectors across which a strip lies: enough to hide the latency of a step, and few enough to stay in registers.
inline constexpr std::size_t strip_vectors = 4;

/// Row r of a strip is lane r / 4 of vector r % 4. With two lanes, the vectors hold the rows (0, 4), (1, 5), (2, 6) and
/// (3, 7). So each vector finds the rows above its own in the vector before, and only the first needs a shuffle.
[[gnu::always_inline]] inline std::size_t strip_place(std::size_t row, std::size_t lanes) {
    return row % strip_vectors * lanes + row / strip_vectors;
}

/// The lanes of a vector are 4 rows apart, so they meet the columns j, j - 4, j - 8 and so on. To make that one load,
/// the columns are dealt into 4 planes by j % 4, and each plane is stored backwards.
[[gnu::always_inline]] inline std::ptrdiff_t column_place(std::ptrdiff_t column, std::ptrdiff_t plane) {
    static_assert(strip_vectors == 4);
    return (column & 3) * plane - (column >> 2);
}

/// Likewise their diagonals j - i are 8 apart.
[[gnu::always_inline]] inline std::ptrdiff_t diagonal_place(std::ptrdiff_t diagonal, std::ptrdiff_t plane) {
    return (diagonal & 7) * plane - (diagonal >> 3);
}

/// Up to `EngineRoutines::strip_height` rows of one pair's matrix.
struct StripJob {
    Recurrence recurrence;
    /// The strip's own points: `strip_height` values for each dimension, placed by `strip_place`. Spare rows repeat
    /// the last point.
    const double* rows = nullptr;
    /// Likewise the point before each.
    const double* previous_rows = nullptr;
    /// The series' first point.
    const double* lead = nullptr;
    std::ptrdiff_t first_row = 0;
    std::size_t row_count = 0;
    /// The other series: `strip_vectors` planes for each dimension, placed by `column_place`, with zeros at both ends.
    const double* columns = nullptr;
    /// How many values a plane has.
    std::ptrdiff_t plane = 0;
    /// If the rule uses offsets: its value for each diagonal, placed by `diagonal_place`.
    const double* by_offset = nullptr;
    std::ptrdiff_t offset_plane = 0;
    /// For each row, the first and the last step at which it is inside the region, placed by `strip_place`.
    const double* first_steps = nullptr;
    const double* last_steps = nullptr;
    /// The steps at which all the rows are inside it.
    std::ptrdiff_t all_inside_from = 0;
    std::ptrdiff_t all_inside_to = 0;
    /// Columns before `begin` and from `end` on are not wanted; those from `live_end` on are dead in the row above.
    std::ptrdiff_t begin = 0;
    std::ptrdiff_t live_end = 0;
    std::ptrdiff_t end = 0;
    double cutoff = 0;
    /// The row above, replaced by the strip's last row. It has a strip's height of spare cells at both ends.
    double* row = nullptr;
};

struct EngineRoutines {
    std::size_t vector_bytes;
    std::size_t strip_height;

    BlockOutcome (*sweep_block)(const BlockJob<double>&);
    /// Returns one past the last column that it wrote.
    std::ptrdiff_t (*sweep_strip)(const StripJob&);
};

}  // namespace sketchwarp
