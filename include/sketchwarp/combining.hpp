// From several scores to one. Every function throws Error for a NaN.
#pragma once

#include <cstddef>
#include <span>

#include "sketchwarp/value.hpp"

namespace sketchwarp {

/// Maps s to (s - offset) / scale, or to 0 if the scale is 0. Keep it to treat later scores alike.
struct Normalisation {
    double offset = 0;
    double scale = 1;

    double operator()(double score) const { return ratio(score - offset, scale).value_or(0); }
};

/// The three fits need finite scores, and at least one. This one maps them to [0, 1].
Normalisation fit_min_max(std::span<const double> scores);
/// To [-1, 1], by a power of ten.
Normalisation fit_decimal(std::span<const double> scores);
/// To mean 0 and deviation 1, dividing by n. The result is unbounded, so it suits no product or geometric mean.
Normalisation fit_z_score(std::span<const double> scores);

/// (Σ w s^p / Σ w)^(1/p): harmonic for p = -1, geometric for 0, arithmetic for 1 and quadratic for 2. No weights means
/// equal ones. Undefined if they sum to 0. Throws Error for a negative weight, or a negative score unless p is 1.
Value power_mean(std::span<const double> scores, double p = 1, std::span<const double> weights = {});

/// Interpolated linearly; the median is at 0.5. Undefined for no scores.
Value quantile(std::span<const double> scores, double share);

/// Whether the score is at least as good as the threshold.
bool passes(double score, double threshold, Better better);

enum class ScoreFusion { sum, product, minimum, maximum };

/// The scores, at least one, must share a range and a direction. Only the sum takes weights, and only the product
/// refuses negative scores.
double fuse_scores(std::span<const double> scores, ScoreFusion rule, std::span<const double> weights = {});

enum class DecisionFusion { all, any, strict_majority };

bool fuse_decisions(std::size_t in_favour, std::size_t voters, DecisionFusion rule);

}  // namespace sketchwarp
