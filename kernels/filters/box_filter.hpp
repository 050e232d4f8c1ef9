// The first filter: DTW between bounding boxes of w points each, which has 1 / w^2 of the cells.
//
// Claim: if the query has w points or more, then w times that coarse DTW is at most the distance. (A shorter
// query is not filtered.)
//
// Example, with w = 2 and the cost |x - y|. The series (0, 1, 4, 5) has the boxes [0, 1] and [4, 5], and (2, 3, 8, 9)
// has [2, 3] and [8, 9]. The cost between two boxes is their gap, so the coarse DTW is 1 + 3, and the bound is 8. The
// distance is 11.
//
// Proof. First make the problem easier, which can only lower the distance. Replace each point by its box. Where the
// length is no multiple of w, one box has more points than w: drop the extra ones. (If the reference is shorter
// than w, it is one box, and every path pays for each of the query's points against it, so the claim is plain.) The
// matrix is now made of tiles of w by w cells, each tile of one cost. Under a window, a tile that the band does not
// touch is infinite.
//
// Let V be w times the coarse DTW: V(tile) = w c + the least V of the three tiles before it, where c is its cost.
// A path may cut a tile's corner, and pay for fewer than w of its cells, so we need more than "each tile costs w c".
// Label the corners of a tile with the V of the tiles that end there, and measure the edges from 0 to 1:
//
//      A ------- B        E = w c + min(A, B, C)
//      |         |
//      s    c    |        The path comes in by the top edge or the left edge, and leaves by the bottom edge at t.
//      |         |        (Leaving by the right edge is the same, transposed.)
//      C -- t -- E
//
// Invariant: a path that crosses an edge from corner X to corner Y, a share t of the way along, has paid at least
// min(Y, (1 - t) X + t Y). Paths start at the corner A of the first tile, where A = 0, so it holds there. A path
// never comes from a tile that is infinite, so nothing infinite is subtracted below. If the invariant holds for the
// edge by which the path comes in, then:
//
//  - By the top edge, it has paid at least min(A, B), and now crosses w rows for w c. That makes at least E.
//  - By the left edge at s, it has paid at least min(C, (1 - s) A + s C). It now crosses a share 1 - s of the rows
//    and t of the columns, for at least max(1 - s, t) w c. We know that w c >= E - A and w c >= E - C.
//      If C <= A, it has now paid at least C + t w c >= C + t (E - C).
//      If A < C <= E, it had paid C - (1 - s) (C - A), and w c >= (C - A) + (E - C). That too makes C + t (E - C).
//      If A < C and E < C, it has paid at least s C + (1 - s) (A + w c) >= E.
//
// The whole path leaves the last tile at t = 1, so it has paid at least that tile's V.
#pragma once

#include <vector>

#include "elastic/engines/lanes.hpp"
#include "kernels/filters/chunk.hpp"
#include "kernels/filters/lane_scale.hpp"

namespace sketchwarp {

/// How many points a box should have for these references.
std::size_t box_width(const References& references);

/// How many boxes of `width` points a series has.
inline std::size_t box_count(std::size_t length, std::size_t width) { return std::max<std::size_t>(length / width, 1); }

/// The boxes of a chunk's references, in the high bits of their codes.
template <class T>
PackedBlocks<T> pack_boxes(const Chunk& chunk, std::size_t dimensions, std::size_t width, Isa isa);

/// One thread's state for the filter, in lanes of 8 or 16 bits.
template <class T>
class BoxFilter {
public:
    BoxFilter(const Codebook& codebook, const KernelOptions& options, std::size_t dimensions, std::size_t width);

    std::size_t lanes() const { return sweeper_.lanes(); }
    std::size_t bytes() const { return sweeper_.bytes() + bytes_of(words_); }

    /// `is_exact` is that of the chunk that the query is to meet.
    void set_query(Series query, bool is_exact);

    /// Drops the fewest low bits from each cost that let the cutoff fit a lane.
    void set_cutoff(double cutoff);

    /// Appends the references of a block that may be within the cutoff. Its first is at position `first` of the chunk.
    void filter(const Chunk& chunk, const Block<T>& block, std::size_t first, std::vector<Candidate>& survivors,
                Work& work);

private:
    static constexpr unsigned bits = 8 * sizeof(T);

    /// A lane of 8 bits keeps the high byte of a code, so a code is 1 / 256 of its unit.
    static constexpr double units_per_code = 1.0 / (1U << (16 - bits));

    LaneScale scale_of(unsigned shift) const;
    /// The lengths ascend.
    Reach reach_in_boxes(std::span<const std::uint32_t> lengths) const;

    const Codebook& codebook_;
    KernelOptions options_;
    std::size_t dimensions_;
    std::size_t width_;
    LaneSweeper<T> sweeper_;
    std::vector<Word<T>> words_;

    std::size_t query_length_ = 0;
    LaneScale scale_ = scale_of(0);
    T threshold_ = unreachable<T>;
};

}  // namespace sketchwarp
