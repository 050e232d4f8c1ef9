// Results ranked by score. One curve of counts gives both the ROC and the precision-recall curve.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sketchwarp/value.hpp"

namespace sketchwarp {

/// The results accepted so far, down to this score.
struct CurvePoint {
    double threshold = 0;
    std::uint32_t true_positives = 0;
    std::uint32_t false_positives = 0;

    double precision() const { return true_positives / (static_cast<double>(true_positives) + false_positives); }
};

struct RankedCurve {
    /// By falling threshold. The start, where nothing is accepted, is left out.
    std::vector<CurvePoint> points;
    std::size_t positives = 0;
    /// 0 for detection, which has no true negatives.
    std::size_t negatives = 0;
};

/// The curve of one class against the rest.
struct ClassCurve {
    std::string name;
    RankedCurve curve;
};

/// One point for each distinct score, so ties move together. A higher score means positive: negate distances.
/// O(n) time. Throws Error for a NaN, for lists of unequal length, and from 2^32 scores on.
RankedCurve roc_curve(std::span<const double> scores, std::span<const std::uint8_t> is_positive);

/// The trapezoidal area under the ROC. Undefined without both positives and negatives, as is the next.
Value auc(const RankedCurve& curve);

/// The rate at which false positives and false negatives are equal, interpolated on the ROC.
Value equal_error_rate(const RankedCurve& curve);

/// With P*(r) the highest precision at a recall of r or more:
enum class ApVariant {
    step,          ///< The sum over distinct scores of the rise in recall times the precision, as in scikit-learn.
    all_point,     ///< The same with P*, as in PASCAL VOC from 2010.
    eleven_point,  ///< The mean of P* at 0, 0.1, ..., 1, compared exactly.
    coco,          ///< The mean of P* at k × 0.01 in doubles, for k from 0 to 100, as in pycocotools.
};

/// Undefined without positives.
Value average_precision(const RankedCurve& curve, ApVariant variant = ApVariant::step);

}  // namespace sketchwarp
