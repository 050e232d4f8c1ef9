// Several objects in one image: which result answers which truth, and one score for the whole image.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "sketchwarp/annotations.hpp"
#include "sketchwarp/confusion.hpp"

namespace sketchwarp {

enum class MatchRule {
    threshold,  ///< Every candidate is a match, so matches may be many to many.
    optimal,    ///< One to one, with the greatest total overlap.
    voc,        ///< In turn, each result picks the truth that it overlaps most, and fails if that one is taken.
    coco,       ///< In turn, each result picks the free truth that it overlaps most.
};

/// Throws UsageError for an unknown name.
MatchRule parse_match_rule(std::string_view name);

/// A truth and a result, by their positions.
struct Match {
    std::uint32_t truth = 0;
    std::uint32_t result = 0;
    double overlap = 0;

    bool operator==(const Match&) const = default;
};

/// The most candidates in one image, and the most truths times results that the optimal rule weighs in one.
inline constexpr std::size_t max_pairs = 50'000'000;

/// The pairs whose IoU is at least the threshold, which is above 0, whatever their classes, ordered by result. With a
/// crowd, the overlap is the share of the result that lies within it. Throws Error past `max_pairs`.
std::vector<Match> overlapping_pairs(std::span<const LabelledBox> truths, std::span<const LabelledBox> results,
                                     double threshold);

/// The candidates that the rule keeps, ordered by result. Results take their turns by position, so put the highest
/// score first. Only the roles of the truths are read, so the overlaps may as well be those of masks.
std::vector<Match> match(std::vector<Match> candidates, std::span<const LabelledBox> truths, MatchRule rule);

/// From the shares of the truth and of the result that lie outside the other.
enum class LocationError {
    smaller_share,  ///< 0 whenever one shape holds the other.
    larger_share,
    one_minus_iou,
};

/// One of min, max and iou. Throws UsageError for another name.
LocationError parse_location_error(std::string_view name);

/// From 0 (best) to 1. An empty shape lies wholly outside one that is not.
double location_error(const Outcomes& areas, LocationError kind = LocationError::smaller_share);

struct GlobalScoreOptions {
    MatchRule rule = MatchRule::threshold;
    double threshold = 0.2;
    /// The weight of location against recognition, from 0 to 1.
    double alpha = 0.8;
    LocationError location = LocationError::smaller_share;
    /// From 0 to 1, for a true and a given label. By default 0 for the same and 1 for another.
    std::function<double(std::uint32_t, std::uint32_t)> class_distance{};
    /// Whether scores, from 0 to 1, weigh the error of recognition.
    bool use_confidence = false;
    /// Whether a missed object and an extra one make one penalty together, and not two.
    bool pair_faults = true;
};

/// The global interpretation score of one image, from 0 (perfect) to 1. Throws UsageError for options out of range.
double global_score(std::span<const LabelledBox> truths, std::span<const LabelledBox> results,
                    const GlobalScoreOptions& options = {});

}  // namespace sketchwarp
