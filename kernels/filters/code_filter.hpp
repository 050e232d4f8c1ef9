// The second filter: the rule itself on every point, in 16-bit lanes.
//
// Claim: its value is within the margin of lane_scale.hpp, where the error e is one step of the scaled codes.
//
// A code is a coordinate in 16 bits: see codebook.hpp. Codes are scaled by a `Gain`, so that the cutoff nearly fills a
// lane and little is lost to rounding. Both points are rounded down to a whole step, so their difference errs by less
// than one: positions 6.9 and 9.1 give 6 and 9, which differ by 3 where the truth is 2.2. Under the squared cost the
// gain may be above 1, and codes may then wrap around. That can only bring two of them closer: 10 and 65,530 then
// differ by 16.
//
// For DTW, small integers under mean-abs are not rounded at all, but taken as offsets from the references' least value.
// There the filter's values are the distances.
#pragma once

#include <optional>
#include <vector>

#include "elastic/engines/lanes.hpp"
#include "kernels/filters/chunk.hpp"
#include "kernels/filters/lane_units.hpp"

namespace sketchwarp {

/// One thread's state for the filter.
class CodeFilter {
public:
    CodeFilter(const Codebook& codebook, const KernelOptions& options, std::size_t dimensions);

    std::size_t lanes() const { return sweeper_.lanes(); }
    std::size_t bytes() const { return sweeper_.bytes() + bytes_of(codes_, words_, block_); }

    void set_query(Series query);
    std::span<const std::uint16_t> query_codes() const { return codes_; }

    /// Whether, under this cutoff, the bounds that `filter` gives are the distances themselves. It must then be given
    /// only references whose codes are exact.
    bool is_exact(double cutoff) const { return has_offsets_ && cutoff < unreachable<Code>; }

    /// Takes up to `lanes()` candidates, and leaves in `survivors` those that may be within the cutoff.
    void filter(const Chunk& chunk, std::span<const Candidate> batch, double cutoff, std::vector<Candidate>& survivors,
                Work& work);

private:
    using Code = std::uint16_t;

    void scale_query(Gain gain, bool exact);

    const FilterRoutines& routines_;
    const Codebook& codebook_;
    bool may_be_exact_;
    Readout readout_;
    LaneConverter converter_;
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
