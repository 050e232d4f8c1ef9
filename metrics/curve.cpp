#include "sketchwarp/curve.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "core/fail.hpp"
#include "metrics/ranking.hpp"

namespace sketchwarp {
namespace {

double area_under_precision(const RankedCurve& curve, bool interpolated) {
    double area = 0;
    double precision = 0;
    for (std::size_t i = curve.points.size(); i-- > 0;) {
        const CurvePoint& point = curve.points[i];
        if (interpolated) {
            precision = std::max(precision, point.precision());
        } else if (i + 1 == curve.points.size() || curve.points[i + 1].threshold != point.threshold) {
            precision = point.precision();
        }
        area += precision * (point.true_positives - (i > 0 ? curve.points[i - 1].true_positives : 0));
    }
    return area / curve.positives;
}

/// The mean of P* over the recall levels 0 to `last_level`.
template <class Reaches>
double mean_precision_at_levels(const RankedCurve& curve, int last_level, Reaches reaches) {
    double sum = 0;
    double best = 0;
    auto point = curve.points.rbegin();
    for (int level = last_level; level >= 0; --level) {
        for (; point != curve.points.rend() && reaches(point->true_positives, level); ++point) {
            best = std::max(best, point->precision());
        }
        sum += best;
    }
    return sum / (last_level + 1);
}

}  // namespace

RankedCurve roc_curve(std::span<const double> scores, std::span<const std::uint8_t> is_positive) {
    if (scores.size() != is_positive.size()) fail("{} scores for {} labels", scores.size(), is_positive.size());
    if (scores.size() > std::numeric_limits<std::uint32_t>::max()) fail("a curve holds fewer than 2^32 scores");
    RankedCurve curve;
    curve.negatives = std::count(is_positive.begin(), is_positive.end(), 0);
    curve.positives = scores.size() - curve.negatives;

    std::vector<double> positives;
    std::vector<double> negatives;
    positives.reserve(curve.positives);
    negatives.reserve(curve.negatives);
    for (std::size_t i = 0; i < scores.size(); ++i) {
        if (std::isnan(scores[i])) fail("score {} is NaN", i);
        (is_positive[i] != 0 ? positives : negatives).push_back(scores[i]);
    }
    sort_by_falling_score(positives, std::identity());
    sort_by_falling_score(negatives, std::identity());

    const auto score_at = [](const std::vector<double>& sorted, std::size_t i) {
        return i < sorted.size() ? sorted[i] : -HUGE_VAL;
    };
    curve.points.reserve(scores.size());
    for (std::uint32_t p = 0, n = 0; p + n < scores.size();) {
        const double threshold = std::max(score_at(positives, p), score_at(negatives, n));
        while (p < positives.size() && positives[p] == threshold) ++p;
        while (n < negatives.size() && negatives[n] == threshold) ++n;
        curve.points.push_back({threshold, p, n});
    }
    return curve;
}

Value auc(const RankedCurve& curve) {
    // In integers, so exact: twice the count of ordered pairs is below 2^63.
    std::uint64_t twice_area = 0;
    CurvePoint last;
    for (const CurvePoint& point : curve.points) {
        twice_area += (point.false_positives - last.false_positives) *
                      (std::uint64_t{point.true_positives} + last.true_positives);
        last = point;
    }
    return ratio(twice_area, 2.0 * curve.positives * curve.negatives);
}

Value equal_error_rate(const RankedCurve& curve) {
    if (curve.positives == 0 || curve.negatives == 0) return std::nullopt;
    const auto false_alarms = [&](const CurvePoint& point) {
        return static_cast<double>(point.false_positives) / curve.negatives;
    };
    const auto excess = [&](const CurvePoint& point) {
        return false_alarms(point) - static_cast<double>(curve.positives - point.true_positives) / curve.positives;
    };
    const auto after = std::ranges::lower_bound(curve.points, 0.0, {}, excess);
    if (after == curve.points.end()) return std::nullopt;
    const CurvePoint before = after == curve.points.begin() ? CurvePoint() : after[-1];
    return std::lerp(false_alarms(before), false_alarms(*after), excess(before) / (excess(before) - excess(*after)));
}

Value average_precision(const RankedCurve& curve, ApVariant variant) {
    if (curve.positives == 0) return std::nullopt;
    if (variant == ApVariant::eleven_point) {
        return mean_precision_at_levels(
            curve, 10, [&](std::uint64_t found, int level) { return 10 * found >= level * curve.positives; });
    }
    if (variant == ApVariant::coco) {
        return mean_precision_at_levels(
            curve, 100, [&](double found, int level) { return found / curve.positives >= level * 0.01; });
    }
    return area_under_precision(curve, variant == ApVariant::all_point);
}

}  // namespace sketchwarp
