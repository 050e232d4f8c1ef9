#include "sketchwarp/combining.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "core/fail.hpp"

namespace sketchwarp {
namespace {

void require_numbers(std::span<const double> scores) {
    const auto nan = std::ranges::find_if(scores, [](double score) { return std::isnan(score); });
    if (nan != scores.end()) fail("score {} is NaN", nan - scores.begin());
}

void require_not_negative(std::span<const double> values, std::string_view what) {
    for (const double value : values) {
        if (!(value >= 0)) fail("{} must be 0 or more, not {}", what, value);
    }
}

std::ranges::minmax_result<double> finite_range(std::span<const double> scores) {
    require_numbers(scores);
    if (scores.empty()) fail("there are no scores to normalise");
    const auto range = std::ranges::minmax(scores);
    if (!std::isfinite(range.max - range.min)) fail("infinite scores cannot be normalised");
    return range;
}

template <class Term>
double weighted_sum(std::span<const double> scores, std::span<const double> weights, Term term) {
    if (!weights.empty() && weights.size() != scores.size()) {
        fail("{} weights for {} scores", weights.size(), scores.size());
    }
    require_not_negative(weights, "a weight");
    double sum = 0;
    for (std::size_t i = 0; i < scores.size(); ++i) {
        const double weight = weights.empty() ? 1 : weights[i];
        if (weight > 0) sum += weight * term(scores[i]);
    }
    return sum;
}

}  // namespace

Normalisation fit_min_max(std::span<const double> scores) {
    const auto [least, most] = finite_range(scores);
    return {least, most - least};
}

Normalisation fit_decimal(std::span<const double> scores) {
    const auto [least, most] = finite_range(scores);
    const double largest = std::max(-least, most);
    return {0, largest == 0 ? 1 : std::pow(10, std::ceil(std::log10(largest)))};
}

Normalisation fit_z_score(std::span<const double> scores) {
    const auto [least, most] = finite_range(scores);
    if (least == most) return {least, 0};
    const double mean = weighted_sum(scores, {}, std::identity()) / scores.size();
    const double squares = weighted_sum(scores, {}, [mean](double score) { return (score - mean) * (score - mean); });
    return {mean, std::sqrt(squares / scores.size())};
}

Value power_mean(std::span<const double> scores, double p, std::span<const double> weights) {
    require_numbers(scores);
    if (!std::isfinite(p)) fail<UsageError>("the power of a mean must be finite");
    if (p != 1) require_not_negative(scores, "a score in any mean but the arithmetic");
    // With p <= 0, a score of 0 makes the sum infinite and so the mean 0.
    const double sum = weighted_sum(scores, weights, [p](double s) { return p == 0 ? std::log(s) : std::pow(s, p); });
    const double mean = sum / weighted_sum(scores, weights, [](double /*score*/) { return 1; });
    if (std::isnan(mean)) return std::nullopt;
    return p == 0 ? std::exp(mean) : std::pow(mean, 1 / p);
}

Value quantile(std::span<const double> scores, double share) {
    require_numbers(scores);
    if (!(share >= 0 && share <= 1)) fail<UsageError>("a quantile lies from 0 to 1, not at {}", share);
    if (scores.empty()) return std::nullopt;
    std::vector<double> values(scores.begin(), scores.end());
    const double position = share * (values.size() - 1);
    const double fraction = position - std::floor(position);
    const auto below = values.begin() + static_cast<std::ptrdiff_t>(position);
    std::ranges::nth_element(values, below);
    const double above = fraction == 0 ? *below : *std::min_element(below + 1, values.end());
    if (above == *below) return above;
    const double between = (1 - fraction) * *below + fraction * above;
    return std::isnan(between) ? Value() : between;
}

bool passes(double score, double threshold, Better better) {
    if (std::isnan(score) || std::isnan(threshold)) fail("a score or its threshold is NaN");
    if (better == Better::neither) fail<UsageError>("a threshold needs a measure with a direction");
    return better == Better::lower ? score <= threshold : score >= threshold;
}

double fuse_scores(std::span<const double> scores, ScoreFusion rule, std::span<const double> weights) {
    require_numbers(scores);
    if (scores.empty()) fail("there are no scores to fuse");
    if (rule == ScoreFusion::sum) return weighted_sum(scores, weights, std::identity());
    if (!weights.empty()) fail<UsageError>("only the sum takes weights");
    if (rule == ScoreFusion::minimum) return std::ranges::min(scores);
    if (rule == ScoreFusion::maximum) return std::ranges::max(scores);
    require_not_negative(scores, "a score in a product");
    return std::accumulate(scores.begin(), scores.end(), 1.0, std::multiplies());
}

bool fuse_decisions(std::size_t in_favour, std::size_t voters, DecisionFusion rule) {
    if (rule == DecisionFusion::all) return in_favour == voters;
    return rule == DecisionFusion::any ? in_favour > 0 : 2 * in_favour > voters;
}

}  // namespace sketchwarp
