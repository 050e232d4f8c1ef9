// The one table of measures. The scores, the command line, the experiments and the manual all follow from it.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "sketchwarp/curve.hpp"
#include "sketchwarp/localisation.hpp"
#include "sketchwarp/recognition.hpp"
#include "sketchwarp/unsupervised.hpp"
#include "sketchwarp/value.hpp"

namespace sketchwarp {

/// How the detections of one class fared. The arrays are for all sizes, then small, medium and large objects.
struct ClassDetections {
    std::array<Value, 4> coco_ap;
    std::array<Value, 4> coco_recall;
    Value coco_ap50;
    Value coco_ap75;
    Value coco_recall_of_1;
    Value coco_recall_of_10;
    RankedCurve voc_curve;
};

struct ImageDetections {
    double global_score = 0;
    double false_positives = 0;
};

template <class Subject>
using Formula = Value (*)(const Subject&);

struct Range {
    double low = 0;
    double high = 1;
    /// Over several subjects, counts are summed where other values are averaged.
    bool is_count = false;
};

/// Whether a formula was checked against a published source, or rebuilt from a description of it.
enum class Origin { confirmed, reconstructed };

struct Measure {
    std::string_view name;
    Range range;
    Better better;
    Origin origin;
    std::string_view summary;
    std::variant<Formula<ClassDetections>, Formula<ImageDetections>, Formula<Outcomes>, Formula<ConfusionMatrix>,
                 Formula<RankedCurve>, Formula<BoxPair>, Formula<MaskPair>, Formula<NearestDistances>,
                 Formula<PointSetPair>, Formula<HistogramPair>, Formula<GraphPair>, Formula<Segmentation>,
                 Formula<MaskVote>, Formula<Clustering>>
        formula;

    /// What it measures, such as "masks".
    std::string_view subject() const;

    /// Null if it measures something else.
    template <class Subject>
    Formula<Subject> formula_for() const {
        const auto* found = std::get_if<Formula<Subject>>(&formula);
        return found == nullptr ? nullptr : *found;
    }
};

/// One of lower, higher and neither.
std::string_view name_of(Better better);

std::span<const Measure> measures();

/// Throws UsageError for an unknown name.
const Measure& find_measure(std::string_view name);

/// Appends every measure of this subject.
template <class Subject>
void append_scores(Scores& scores, const Subject& subject) {
    for (const Measure& measure : measures()) {
        if (const auto formula = measure.formula_for<Subject>())
            scores.push_back({std::string(measure.name), formula(subject)});
    }
}

/// The means of lists of the same measures, or the sums of counts. Undefined values are left out, and counted.
Scores mean_scores(std::span<const Scores> lists);

}  // namespace sketchwarp
