#pragma once

#include "sketchwarp/matching.hpp"

namespace sketchwarp {

/// Throws UsageError unless it is above 0 and at most 1.
void require_overlap_threshold(double threshold);

/// For a caller that already has the overlapping pairs, at the options' threshold or a lower one.
double global_score(std::span<const LabelledBox> truths, std::span<const LabelledBox> results,
                    std::vector<Match> candidates, const GlobalScoreOptions& options);

}  // namespace sketchwarp
