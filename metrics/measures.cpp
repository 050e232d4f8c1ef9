#include "sketchwarp/measures.hpp"

#include <functional>
#include <vector>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "metrics/mean.hpp"
#include "sketchwarp/matching.hpp"
#include "sketchwarp/neighbour_queue.hpp"

namespace sketchwarp {
namespace {

constexpr Range share{0, 1};
constexpr Range signed_share{-1, 1};
constexpr Range unbounded{0, infinity};
constexpr Range any_number{-infinity, infinity};
constexpr Range whole_number{0, infinity, true};

constexpr Better lower = Better::lower;
constexpr Better higher = Better::higher;
constexpr Better neither = Better::neither;
constexpr Origin confirmed = Origin::confirmed;
constexpr Origin reconstructed = Origin::reconstructed;

/// A function of the subject, or a member of it, with any further arguments.
template <class Subject, auto formula, auto... arguments>
Value of(const Subject& subject) {
    return std::invoke(formula, subject, arguments...);
}

template <std::size_t band>
Value coco_ap(const ClassDetections& found) {
    return found.coco_ap[band];
}

template <std::size_t band>
Value coco_ar(const ClassDetections& found) {
    return found.coco_recall[band];
}

template <ApVariant variant>
Value voc_ap(const ClassDetections& found) {
    return average_precision(found.voc_curve, variant);
}

template <double Robin::*error>
Value robin_error(const BoxPair& boxes) {
    return boxes.errors ? *boxes.errors.*error : Value();
}

template <const Robin& limits>
Value robin_accepts(const BoxPair& boxes) {
    return boxes.errors ? boxes.errors->within(limits) : Value();
}

Value centre_distance(const BoxPair& boxes, double p) {
    return p_distance(centre_of(boxes.truth), centre_of(boxes.result), p);
}

Value contour_error(const MaskPair& masks) {
    return ratio(masks.contour_pixels.false_positives + masks.contour_pixels.false_negatives, masks.regions.total());
}

Value is_missed(const MaskPair& masks) {
    return masks.contours.from_result.empty() && !masks.contours.from_truth.empty();
}

// clang-format off
constexpr Measure table[] = {
    {"coco_ap", share, higher, confirmed, "COCO's AP: 101 recall levels, at IoU 0.50 to 0.95", coco_ap<0>},
    {"coco_ap50", share, higher, confirmed, "COCO's AP at IoU 0.50", of<ClassDetections, &ClassDetections::coco_ap50>},
    {"coco_ap75", share, higher, confirmed, "COCO's AP at IoU 0.75", of<ClassDetections, &ClassDetections::coco_ap75>},
    {"coco_ap_small", share, higher, confirmed, "COCO's AP for areas up to 32²", coco_ap<1>},
    {"coco_ap_medium", share, higher, confirmed, "COCO's AP for areas from 32² to 96²", coco_ap<2>},
    {"coco_ap_large", share, higher, confirmed, "COCO's AP for areas from 96²", coco_ap<3>},
    {"coco_ar1", share, higher, confirmed, "COCO's average recall with 1 detection for each image and class",
     of<ClassDetections, &ClassDetections::coco_recall_of_1>},
    {"coco_ar10", share, higher, confirmed, "COCO's average recall with 10 detections",
     of<ClassDetections, &ClassDetections::coco_recall_of_10>},
    {"coco_ar", share, higher, confirmed, "COCO's average recall at the limit of detections, 100 by default", coco_ar<0>},
    {"coco_ar_small", share, higher, confirmed, "COCO's average recall for areas up to 32²", coco_ar<1>},
    {"coco_ar_medium", share, higher, confirmed, "COCO's average recall for areas from 32² to 96²", coco_ar<2>},
    {"coco_ar_large", share, higher, confirmed, "COCO's average recall for areas from 96²", coco_ar<3>},
    {"voc_ap", share, higher, confirmed, "PASCAL VOC's all-point AP", voc_ap<ApVariant::all_point>},
    {"voc_ap11", share, higher, confirmed, "PASCAL VOC's 11-point AP", voc_ap<ApVariant::eleven_point>},
    {"step_ap", share, higher, confirmed, "AP of VOC's matches, not interpolated", voc_ap<ApVariant::step>},

    {"global_score", share, lower, reconstructed, "Location, recognition, misses and extra objects in one score",
     of<ImageDetections, &ImageDetections::global_score>},
    {"false_positives_per_image", unbounded, lower, confirmed, "False detections in an image",
     of<ImageDetections, &ImageDetections::false_positives>},

    {"true_positives", whole_number, higher, confirmed, "TP: truths that were found", of<Outcomes, &Outcomes::true_positives>},
    {"false_positives", whole_number, lower, confirmed, "FP: results that answer no truth",
     of<Outcomes, &Outcomes::false_positives>},
    {"false_negatives", whole_number, lower, confirmed, "FN: truths that were missed",
     of<Outcomes, &Outcomes::false_negatives>},
    {"precision", share, higher, confirmed, "TP / (TP + FP)", of<Outcomes, &Outcomes::precision>},
    {"recall", share, higher, confirmed, "TP / (TP + FN), the true-positive rate", of<Outcomes, &Outcomes::recall>},
    {"f1", share, higher, confirmed, "2 TP / (2 TP + FP + FN)", of<Outcomes, &Outcomes::f1>},
    {"false_positive_rate", share, lower, confirmed, "FP / (FP + TN); undefined for detection",
     of<Outcomes, &Outcomes::false_positive_rate>},
    {"false_negative_rate", share, lower, confirmed, "FN / (TP + FN)", of<Outcomes, &Outcomes::false_negative_rate>},
    {"false_discovery_rate", share, lower, confirmed, "FP / (TP + FP)", of<Outcomes, &Outcomes::false_discovery_rate>},

    {"accuracy", share, higher, confirmed, "The share of right labels", of<ConfusionMatrix, accuracy>},
    {"kappa", signed_share, higher, confirmed, "Cohen's agreement beyond chance", of<ConfusionMatrix, kappa>},
    {"chi_squared", unbounded, neither, confirmed, "Pearson's statistic: dependence, not correctness",
     [](const ConfusionMatrix& matrix) { return chi_squared(matrix).statistic; }},
    {"chi_squared_dof", unbounded, neither, confirmed, "Its degrees of freedom",
     [](const ConfusionMatrix& matrix) { return Value(chi_squared(matrix).degrees_of_freedom); }},

    {"auc", share, higher, confirmed, "The area under the ROC", of<RankedCurve, auc>},
    {"eer", share, lower, confirmed, "The equal error rate, interpolated on the ROC", of<RankedCurve, equal_error_rate>},
    {"average_precision", share, higher, confirmed, "Step AP: each rise in recall times the precision there",
     of<RankedCurve, average_precision, ApVariant::step>},

    {"box_iou", share, higher, confirmed, "Intersection over union",
     [](const BoxPair& boxes) { return Value(iou(boxes.truth, boxes.result)); }},
    {"centre_l1", unbounded, lower, confirmed, "The p-distance of the centres for p = 1", of<BoxPair, centre_distance, 1>},
    {"centre_l2", unbounded, lower, confirmed, "The p-distance of the centres for p = 2", of<BoxPair, centre_distance, 2>},
    {"centre_max", unbounded, lower, confirmed, "The p-distance of the centres for infinite p",
     [](const BoxPair& boxes) { return centre_distance(boxes, infinity); }},
    {"robin_position", share, lower, reconstructed, "(2/π) atan of the larger shift of the centre, in true sides",
     robin_error<&Robin::position>},
    {"robin_completeness", share, lower, reconstructed, "The difference of the areas over the larger",
     robin_error<&Robin::completeness>},
    {"robin_correctness", share, lower, reconstructed, "(2/π) atan of the difference in height over width",
     robin_error<&Robin::correctness>},
    {"robin_rough", share, higher, reconstructed, "1 if the ROBIN measures are at most 0.15, 0.5 and 0.15",
     robin_accepts<rough_robin_limits>},
    {"robin_precise", share, higher, reconstructed, "1 if the ROBIN measures are at most 0.05, 0.2 and 0.05",
     robin_accepts<precise_robin_limits>},

    {"jaccard", share, higher, confirmed, "Intersection over union",
     [](const MaskPair& masks) { return Value(jaccard(masks.object_pixels)); }},
    {"dice", share, higher, confirmed, "Twice the intersection over the sum of the areas",
     [](const MaskPair& masks) { return Value(dice(masks.object_pixels)); }},
    {"location_error", share, lower, reconstructed, "The smaller of the shares of each mask outside the other",
     [](const MaskPair& masks) { return Value(location_error(masks.object_pixels)); }},
    {"pixel_hamming", share, lower, confirmed, "The share of pixels whose labels differ",
     [](const MaskPair& masks) { return Value(1 - accuracy(masks.regions).value_or(1)); }},
    {"region_hamming", share, lower, reconstructed, "Huang and Dom's Hamming distance of partitions, both ways",
     [](const MaskPair& masks) { return region_hamming(masks.regions); }},
    {"gce", share, lower, confirmed, "Martin's global consistency error; 0 for an empty result",
     [](const MaskPair& masks) { return global_consistency_error(masks.regions); }},
    {"lce", share, lower, confirmed, "Martin's local consistency error; 0 for an empty result",
     [](const MaskPair& masks) { return local_consistency_error(masks.regions); }},
    {"yasnoff", unbounded, lower, reconstructed, "100 √(Σ d²) / pixels, with d from a wrong pixel to its label's region",
     of<MaskPair, yasnoff>},
    {"missed_masks", whole_number, lower, confirmed, "1 if the result is empty and the truth is not", is_missed},
    {"contour_difference", any_number, neither, confirmed, "The result's contour pixels less the truth's",
     [](const MaskPair& masks) {
         return Value(masks.contour_pixels.false_positives - masks.contour_pixels.false_negatives);
     }},
    {"over_detection", share, lower, reconstructed, "Extra contour pixels over the pixels off the true contour",
     [](const MaskPair& masks) { return masks.contour_pixels.false_positive_rate(); }},
    {"under_detection", share, lower, reconstructed, "The share of the true contour that is missed",
     [](const MaskPair& masks) { return masks.contour_pixels.false_negative_rate(); }},
    {"contour_error", share, lower, reconstructed, "Extra and missed contour pixels over all pixels", contour_error},
    {"baddeley", unbounded, lower, confirmed, "The root mean square difference of the contours' distance maps",
     [](const MaskPair& masks) { return Value(baddeley(masks)); }},

    {"mean_distance", unbounded, lower, reconstructed, "The mean distance from the result to the truth",
     of<NearestDistances, mean_distance>},
    {"mean_squared_distance", unbounded, lower, reconstructed, "The mean squared distance from the result to the truth",
     of<NearestDistances, mean_squared_distance>},
    {"assd", unbounded, lower, confirmed, "The mean distance to the other set, over both", of<NearestDistances, assd>},
    {"hausdorff", unbounded, lower, confirmed, "The greatest distance to the other set", of<NearestDistances, hausdorff>},
    {"modified_hausdorff", unbounded, lower, confirmed, "The larger of the two directed means",
     of<NearestDistances, modified_hausdorff>},
    {"hd95", unbounded, lower, confirmed, "The larger of the two directed 95th percentiles", of<NearestDistances, hd95>},
    {"pratt", share, higher, confirmed, "Pratt's figure of merit, with α = 1/9",
     [](const NearestDistances& sets) { return Value(pratt(sets)); }},

    {"matched_share", share, higher, reconstructed, "The share of points with a clear, mutual nearest neighbour",
     [](const PointSetPair& sets) { return matched_share(sets.a, sets.b); }},

    {"histogram_l1", unbounded, lower, confirmed, "The sum of absolute differences", of<HistogramPair, histogram_l1>},
    {"histogram_l2", unbounded, lower, confirmed, "The Euclidean distance", of<HistogramPair, histogram_l2>},
    {"histogram_chi_squared", unbounded, lower, confirmed, "Σ (a - b)² / (a + b)",
     of<HistogramPair, histogram_chi_squared>},
    {"histogram_intersection", share, lower, reconstructed, "1 - Σ min(a, b)", of<HistogramPair, histogram_intersection>},

    {"edit_distance", unbounded, lower, confirmed, "The cheapest edit path; an upper bound if the search is cut short",
     [](const GraphPair& graphs) { return Value(edit_distance(graphs).cost); }},

    {"region_variance", unbounded, lower, reconstructed, "The variance of grey levels within regions",
     of<Segmentation, region_variance>},
    {"region_contrast", share, higher, reconstructed, "The contrast of neighbouring regions, along their borders",
     of<Segmentation, region_contrast>},
    {"majority_agreement", share, higher, reconstructed, "The share of pixels on which a mask agrees with the majority",
     of<MaskVote, majority_agreement>},
    {"silhouette", signed_share, higher, confirmed, "How much nearer points are to their own cluster than to the next",
     of<Clustering, silhouette>},
};
// clang-format on

/// In the order of `Measure::formula`.
constexpr std::array<std::string_view, std::variant_size_v<decltype(Measure::formula)>> subjects{
    "detections of a class",
    "detections in an image",
    "outcomes",
    "labels",
    "scores",
    "boxes",
    "masks",
    "contours or point sets",
    "point sets",
    "histograms",
    "graphs",
    "segmentations",
    "segmentations",
    "clusters"};

}  // namespace

std::string_view Measure::subject() const { return subjects[formula.index()]; }

std::string_view name_of(Better better) {
    if (better == neither) return "neither";
    return better == lower ? "lower" : "higher";
}

std::span<const Measure> measures() { return table; }

const Measure& find_measure(std::string_view name) {
    std::vector<std::string_view> names;
    for (const Measure& measure : table) names.push_back(measure.name);
    return table[find_name("measure", name, names)];
}

Scores mean_scores(std::span<const Scores> lists) {
    if (lists.empty()) return {};
    Scores means = lists.front();
    for (std::size_t i = 0; i < means.size(); ++i) {
        Mean mean;
        for (const Scores& list : lists) {
            if (list.size() != means.size() || list[i].name != means[i].name) fail("the lists hold different measures");
            mean.add(list[i].value);
        }
        means[i] = mean.of(find_measure(means[i].name));
    }
    return means;
}

}  // namespace sketchwarp
