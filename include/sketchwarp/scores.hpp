// Whole results judged at once, as `sketchwarp score` does it. The names are those of sketchwarp/measures.hpp.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "sketchwarp/annotations.hpp"
#include "sketchwarp/confusion.hpp"
#include "sketchwarp/curve.hpp"
#include "sketchwarp/image.hpp"
#include "sketchwarp/matching.hpp"
#include "sketchwarp/predictions.hpp"
#include "sketchwarp/value.hpp"

namespace sketchwarp {

struct ClassScores {
    std::string name;
    Scores scores;
};

struct ScoreReport {
    Scores scores;
    std::vector<ClassScores> classes;
    std::vector<ClassCurve> curves;
    std::optional<ConfusionMatrix> confusion;
    /// What a reader of the scores should know, a line each.
    std::vector<std::string> notes;
};

/// Measures of one class are averaged over the classes, unless there is a positive one. That is "1" by default if a
/// column of scores names no class. Throws Error for a NaN, or if no class matches the truth.
ScoreReport score_labels(const Predictions& predictions, const std::optional<std::string>& positive = {});

struct DetectionOptions {
    /// The least IoU of a match, for all but COCO's measures and the global score.
    double iou = 0.5;
    /// For the counts, their rates and the measures of matched boxes.
    MatchRule rule = MatchRule::voc;
    /// Adds 1 to every width and height, as PASCAL VOC's own code does.
    bool inclusive = false;
    /// For each image and class, in COCO's measures.
    std::size_t max_detections = 100;
    /// Scores this class alone. Boxes without a class are taken to be of it.
    std::optional<std::string> only_class{};
    /// Its labels are positions in the truth's classes; classes of the results alone follow those.
    GlobalScoreOptions global{};
    /// Whether to fill in `confusion` and `all_classes`.
    bool for_figures = false;
    /// 0 means every core. It does not affect the result.
    std::size_t threads = 0;
};

/// Each of `curves` has a point for each detection, matched by the VOC rule. `confusion` matches boxes whatever their
/// class, and ends with the background.
struct DetectionReport : ScoreReport {
    std::size_t images = 0;
    /// With a point for each distinct score.
    RankedCurve all_classes;
};

/// Images and classes are paired by id or by name. A detection in an image that the truth omits is false. Throws Error
/// for a bad box, a NaN score, or results of which no image or no class is in the truth.
DetectionReport score_detections(Annotations truth, Annotations results, const DetectionOptions& options = {});

struct MaskOptions {
    /// The object is every pixel at or above it. Without it, a mask may hold only black and one other colour.
    std::optional<int> threshold{};
    /// Takes each value or colour as a region of its own, for the measures of partitions. There is then no threshold.
    bool regions = false;
};

/// The measures of masks, of their pixels, of their contours and of their tight boxes. Throws Error for masks of
/// unequal size.
Scores score_masks(Image truth, Image result, const MaskOptions& options = {});

/// Scores each segmentation of an image without a truth: alone, and against the others if there are any.
std::vector<Scores> score_regions(const Image& image, std::vector<Image> segmentations);

}  // namespace sketchwarp
