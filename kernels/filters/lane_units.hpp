// How the code filter runs any rule in 16 bits: what its parameters become, and how large its value can be.
//
// Claim: the filter's value is within the margin of lane_scale.hpp, with `filter_errors_per_step` times the terms.
//
// Along the true best path, a rule adds costs and parameters. Each cost is one between two coded points, or for MSM
// between one and the stretch of two others, so it errs as DTW's does. A parameter that is a cost is scaled as the
// costs are and rounded down, which adds no error, and a weight is rounded down and capped. Fréchet keeps only one
// cost, and so has only one cost's error. LCSS and EDR count exactly, but their epsilon is raised by one cost's margin:
// all that truly matches still does, so the count can only fall.
#pragma once

#include "elastic/descriptions.hpp"
#include "elastic/engines/lanes.hpp"
#include "kernels/filters/lane_scale.hpp"
#include "kernels/filters/routines.hpp"

namespace sketchwarp {

/// For one batch of references.
struct LaneUnits {
    Gain gain;
    /// Between raw values and those of the lanes. None for a count.
    std::optional<LaneScale> scale;
    std::uint16_t threshold;
};

class LaneConverter {
public:
    /// `codes_per_unit` is the codebook's scale.
    LaneConverter(const Recurrence& recurrence, double codes_per_unit);

    /// The largest gain under which a raw cutoff fits a lane, for a query of m points and references of up to n. It
    /// sets the sweeper's parameters to suit. None if the margin alone would fill a lane, or if the rule has no filter.
    std::optional<LaneUnits> convert(double cutoff, std::size_t m, std::size_t n,
                                     LaneSweeper<std::uint16_t>& sweeper) const;

private:
    /// `weight` is the unit of the rule's weights.
    LaneScale scale_of(Gain gain, double terms, double weight) const;
    std::optional<Gain> choose_gain(double limit, double costs, double terms, double weight) const;

    Recurrence recurrence_;
    const RuleDescription& rule_;
    double codes_per_unit_;
};

}  // namespace sketchwarp
