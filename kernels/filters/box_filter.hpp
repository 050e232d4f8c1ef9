// The first filter: DTW between bounding boxes of w points each, which has 1 / w^2 of the cells.
//
// Claim: w times that coarse DTW is at most the distance, if the query has w points or more.
//
// Replacing each point by its box lowers costs. So does dropping the points left over, which one of the boxes
// covers too. That leaves a matrix of constant w by w tiles. Let V be w times the coarse DTW, and take a tile of cost
// c, with V = E at its far corner and V = C at the corner before that on one of its two exit edges. By induction over
// the tiles, a path that leaves by that edge, a share t of the way along, has paid at least min(E, (1 - t) C + t E).
// For it entered either by the opposite edge, and so pays w c on top of one of the three values that E is the least of;
// or by the side edge, a share s of the way along, and pays at least max(1 - s, t) w c, where E is at most w c above
// either end of that edge. At t = 1 this is E. Under a window, tiles that the band does not touch count as infinite.
#pragma once

#include <vector>

#include "kernels/filters/chunk.hpp"
#include "kernels/lane_scale.hpp"
#include "kernels/lanes.hpp"

namespace sketchwarp {

/// How many boxes of `width` points a series has.
inline std::size_t box_count(std::size_t length, std::size_t width) { return std::max<std::size_t>(length / width, 1); }

/// The boxes of a chunk's references, in the high bits of their codes.
template <class T>
PackedBlocks<T> pack_boxes(const Chunk& chunk, std::size_t dimensions, std::size_t width, std::size_t lanes);

/// One thread's state for the filter, in lanes of 8 or 16 bits.
template <class T>
class BoxFilter {
public:
    BoxFilter(const DtwRoutines& routines, const Codebook& codebook, const KernelOptions& options,
              std::size_t dimensions, std::size_t width);

    std::size_t lanes() const { return sweeper_.lanes(); }
    std::size_t bytes() const { return sweeper_.bytes() + bytes_of(words_); }

    void set_query(Series query);

    /// Keeps as many low bits of each cost as let the cutoff fit a lane.
    void set_cutoff(double cutoff);

    /// Appends the references of a block that may be within the cutoff. Its first is at position `first` of the chunk.
    void filter(const Chunk& chunk, const Block<T>& block, std::size_t first, std::vector<Candidate>& survivors,
                Work& work);

private:
    static constexpr unsigned bits = 8 * sizeof(T);

    static constexpr double units_a_code = 1.0 / (1U << (16 - bits));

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
    T threshold_ = far<T>;
};

}  // namespace sketchwarp
