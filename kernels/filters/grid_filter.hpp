// The first filter for many sketches at once, under mean-abs. It looks costs up, where the box filter computes them.
//
// One sketch of a pair is cut into a few consecutive parts. The plane is cut into squares, and for each part a grid
// holds the least cost from the centre of each square to any of its points. The other sketch's inner points are then
// matched with the parts in order, at the least total, by one look-up, one add and one minimum for each point and part.
//
// Claim: that total, plus the costs between the first points and between the last, less the cost from each inner point
// to the centre of its square, is at most the distance.
//
// Example, on a line with squares 8 wide. Let (0, 12, 20, 40) have the parts (0, 12) and (20, 40), and match
// (0, 37, 5, 40) with it. Its inner points have the centres 36 and 4, which cost 24 and 4 in the first part, and 4 and
// 16 in the second. In order, the least total is 4 + 16. The ends cost nothing, and the centres are 1 + 1 away, so the
// bound is 18. The distance is 32.
//
// Proof. A path has the two end cells, and at least one more for each inner point. Keep just one for each. Their parts
// are in order, and by the triangle inequality each costs at least its part's entry less the way to the centre.
// Saturating and rounding down only lower the total.
//
// The sum runs over the points, so the longer sketch gives the points and the shorter one the grids. A lane holds the
// grids of one sketch, so a look-up is a plain load. Grids are made as a block is visited, and nothing is stored.
#pragma once

#include <vector>

#include "kernels/filters/chunk.hpp"
#include "kernels/filters/grid_routines.hpp"
#include "kernels/filters/lane_scale.hpp"

namespace sketchwarp {

/// One thread's state for the filter. A block is `lanes()` consecutive positions of a chunk.
class GridFilter {
public:
    /// With fewer queries, making the grids costs more than they save.
    static constexpr std::size_t fewest_queries = 24;
    /// The bounds of this many queries are made together.
    static constexpr std::size_t most_queries = 128;

    /// Whether the filter bounds this distance, and is likely to beat the boxes on references like these.
    static bool suits(const Chunk& references, std::size_t dimensions, const KernelOptions& options);

    GridFilter(const Codebook& codebook, Isa isa);

    std::size_t lanes() const { return lanes_; }
    std::size_t bytes() const { return bytes_of(costs_, scratch_, ends_, square_, bounds_, places_); }

    /// Bounds `count` queries, from position `first` on, against these blocks of the references, which ascend. Both
    /// chunks and the blocks must outlive the calls below, which number the queries from 0.
    void bound(const Chunk& queries, std::size_t first, std::size_t count, const Chunk& references,
               std::span<const std::size_t> blocks, Work& work);

    /// A level is a bound in the filter's own units. No reference within the cutoff is above this one.
    std::uint16_t level_of(double cutoff) const { return scale_.threshold<std::uint16_t>(cutoff); }
    /// A level, at most `highest`, that about `count` references are within.
    std::uint16_t level_with(std::size_t query, std::size_t count, std::uint16_t highest) const;

    /// Sets the candidates to the references from one level to another, in order of position.
    void select(std::size_t query, std::uint16_t low, std::uint16_t high, std::vector<Candidate>& candidates);

private:
    Grids make_grids(const Sketches& sketches);
    void match(const Grids& grids, const Sketches& sketches, std::uint16_t* bounds, std::size_t stride,
               Work& work) const;
    /// Takes the bounds of a block of references from `square_` to the rows of their queries.
    void turn_square(std::size_t queries, std::uint16_t* bounds);

    const GridRoutines& routines_;
    const FilterRoutines& layouts_;
    std::size_t lanes_;
    LaneScale scale_;
    bool holds_bytes_;

    AlignedBuffer<std::uint8_t> costs_;
    AlignedBuffer<std::uint16_t> scratch_;
    AlignedBuffer<std::uint16_t> ends_;
    AlignedBuffer<std::uint16_t> square_;
    /// A row for each query.
    AlignedBuffer<std::uint16_t> bounds_;
    AlignedBuffer<std::uint32_t> places_;

    const Chunk* references_ = nullptr;
    std::span<const std::size_t> blocks_;
    std::size_t row_ = 0;
    unsigned slack_ = 0;
};

}  // namespace sketchwarp
