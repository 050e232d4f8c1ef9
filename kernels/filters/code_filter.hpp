// The second filter: DTW on every point, in 16-bit lanes.
//
// Codes are scaled so that the cutoff nearly fills a lane. For squares they may wrap around, which can only bring two
// of them closer. Both sides are rounded down, so a difference errs by less than one step of the scaled codes: that is
// the e of kernels/lane_scale.hpp. Small integers under mean-abs are not scaled at all, and their values are the
// distances.
#pragma once

#include <optional>
#include <vector>

#include "kernels/filters/chunk.hpp"
#include "kernels/lane_scale.hpp"
#include "kernels/lanes.hpp"

namespace sketchwarp {

/// One thread's state for the filter.
class CodeFilter {
public:
    CodeFilter(const DtwRoutines& routines, const Codebook& codebook, const KernelOptions& options,
               std::size_t dimensions);

    std::size_t lanes() const { return sweeper_.lanes(); }
    std::size_t bytes() const { return sweeper_.bytes() + bytes_of(codes_, words_, block_); }

    void set_query(Series query);

    /// Whether, under this cutoff, the bounds that `filter` gives are the distances themselves.
    bool is_exact(double cutoff) const { return has_offsets_ && cutoff < far<Code>; }

    /// Takes up to `lanes()` candidates, and leaves in `survivors` those that may be within the cutoff.
    void filter(const Chunk& chunk, std::span<const Candidate> batch, double cutoff, std::vector<Candidate>& survivors,
                Work& work);

private:
    using Code = std::uint16_t;

    LaneScale scale_of(Gain gain, double terms) const;
    /// The largest gain under which the cutoff fits a lane. None if the margin alone would fill it.
    std::optional<Gain> choose_gain(double cutoff, double terms) const;
    void scale_query(Gain gain, bool exact);

    const DtwRoutines& routines_;
    const Codebook& codebook_;
    Cost cost_;
    LaneSweeper<Code> sweeper_;

    Series query_;
    bool has_offsets_ = false;
    std::vector<Code> offsets_;
    std::vector<Code> codes_;
    std::vector<Word<Code>> words_;
    /// Whether `words_` holds the offsets, so that they need not be made again.
    bool words_are_exact_ = false;
    AlignedBuffer<Code> block_;
};

}  // namespace sketchwarp
