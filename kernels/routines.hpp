// The DTW routines that are compiled once for each instruction set. Only plain data crosses this border.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "kernels/dispatch.hpp"
#include "sketchwarp/options.hpp"

namespace sketchwarp {

/// Every vector in memory is aligned to the widest.
inline constexpr std::size_t max_vector_bytes = 64;

/// Infinity, or the value at which an integer lane saturates.
template <class T>
inline constexpr T far = std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity()
                                                              : std::numeric_limits<T>::max();

/// A query value. An integer is repeated to fill 32 bits, which a load can broadcast for free.
template <class T>
using Word = std::conditional_t<std::is_integral_v<T>, std::uint32_t, T>;

/// References side by side, one a lane: a vector for each channel of each column. A channel is a coordinate or, for
/// boxes, its low or its high end. What lies past a lane's own length is arbitrary.
template <class T>
struct Block {
    const T* values = nullptr;
    const std::uint32_t* lengths = nullptr;
    std::size_t used_lanes = 0;
    std::size_t shortest = 0;
    std::size_t longest = 0;
};

/// The diagonals -below <= j - i <= above.
struct Reach {
    std::size_t below = 0;
    std::size_t above = 0;
};

/// How much a sweep may skip of what lies above its threshold.
enum class Pruning {
    none,
    /// Stops once a whole row is dead in every lane.
    rows,
    /// Also skips the columns, at both ends of a row, that are dead in every lane.
    columns,
};

template <class T>
struct Hit {
    std::uint32_t lane;
    T value;
};

/// How many diagonals a fence extends past the reach on each side.
inline constexpr std::size_t fence_margin = 8;

/// DTW of one query against one block. Integer lanes saturate, take the euclidean cost as mean-abs, and keep only the
/// high 16 bits of a square. For points, a squared difference wraps around; under the other costs their values
/// must fit 15 bits and a sign, and the cost of a cell may wrap around.
template <class T>
struct Sweep {
    const Word<T>* query = nullptr;
    std::size_t rows = 0;
    std::size_t dimensions = 0;
    Cost cost = Cost::squared;
    Block<T> block;
    /// A few cells beyond it may be used too, unless there is a fence.
    Reach reach;
    /// Null, or a vector a diagonal: 0 in the lanes that may use it, and `far` in the others. Not for boxes.
    const T* fence = nullptr;
    /// How many low bits of each cost to drop. Only for boxes.
    unsigned shift = 0;
    T threshold = far<T>;
    Pruning pruning = Pruning::none;
    /// Scratch for `block.longest + 1` vectors.
    T* row = nullptr;
    /// Receives the lanes whose distance is at most the threshold.
    Hit<T>* hits = nullptr;
};

struct SweepOutcome {
    std::size_t hits = 0;
    std::size_t vectors = 0;
};

/// The vectors across which a strip lies: enough to hide the latency of a step, and few enough to stay in registers.
/// Row r is in vector r % 4, so that only one vector takes its neighbours from other lanes.
inline constexpr std::size_t strip_vectors = 4;

[[gnu::always_inline]] inline std::size_t strip_place(std::size_t row, std::size_t lanes) {
    return row % strip_vectors * lanes + row / strip_vectors;
}

/// Columns j, j - 4, j - 8 and so on lie side by side, as the lanes of a vector meet them.
[[gnu::always_inline]] inline std::ptrdiff_t column_place(std::ptrdiff_t column, std::ptrdiff_t plane) {
    static_assert(strip_vectors == 4);
    return (column & 3) * plane - (column >> 2);
}

/// Up to `DtwRoutines::strip_height` rows of one pair, by anti-diagonals.
struct Strip {
    Cost cost = Cost::squared;
    std::size_t dimensions = 0;
    /// The strip's own points: `strip_height` values a dimension, placed by `strip_place`. Spare rows repeat a point.
    const double* rows = nullptr;
    std::size_t row_count = 0;
    /// The other series: `strip_vectors` planes a dimension, placed by `column_place`, with infinities at both ends.
    const double* columns = nullptr;
    std::ptrdiff_t plane = 0;
    /// The band of the strip's first row, which moves right by one a row.
    std::ptrdiff_t band_first = 0;
    std::ptrdiff_t band_last = 0;
    /// Columns before `begin` and from `end` on are not wanted; those from `live_end` on are dead in the row above.
    std::ptrdiff_t begin = 0;
    std::ptrdiff_t live_end = 0;
    std::ptrdiff_t end = 0;
    double cutoff = 0;
    /// The row above, replaced by the strip's last row. It has a strip's height of spare cells at both ends.
    double* row = nullptr;
};

/// Turns a code into lane units: shifted right, then multiplied with wrap-around.
struct Gain {
    unsigned shift = 0;
    std::uint16_t factor = 1;
};

struct DtwRoutines {
    std::size_t vector_bytes;
    std::size_t strip_height;

    SweepOutcome (*sweep_narrow_boxes)(const Sweep<std::uint8_t>&);
    SweepOutcome (*sweep_boxes)(const Sweep<std::uint16_t>&);
    SweepOutcome (*sweep_codes)(const Sweep<std::uint16_t>&);
    SweepOutcome (*sweep_doubles)(const Sweep<double>&);

    /// Returns one past the last column that it wrote.
    std::ptrdiff_t (*sweep_strip)(const Strip&);

    /// Makes `count` vectors, rounded up to a multiple of 8, from as many codes at each source, one source a lane.
    void (*gather)(const std::uint16_t* const* sources, std::size_t count, Gain gain, std::uint16_t* block);
};

}  // namespace sketchwarp
