// COCO's average precision and recall, equal to those of pycocotools.
#include <bit>

#include "metrics/mean.hpp"
#include "metrics/verdicts.hpp"

namespace sketchwarp::coco {
namespace {

constexpr std::size_t settings = bands * thresholds;
constexpr std::size_t threshold_75 = 5;
constexpr double small_limit = 32 * 32;
constexpr double medium_limit = 96 * 96;

/// Rounded as NumPy's linspace rounds them, which leaves the ninth just below 0.9.
constexpr std::array<double, thresholds> overlaps = [] {
    constexpr double last = 0.95;
    std::array<double, thresholds> values{};
    for (std::size_t t = 0; t < thresholds; ++t)
        values[t] = t * ((last - least_overlap) / (thresholds - 1)) + least_overlap;
    values.back() = last;
    return values;
}();

/// The first so many thresholds of the given bands.
constexpr Settings settings_of(unsigned band_bits, std::size_t first_thresholds = thresholds) {
    Settings chosen = 0;
    for (std::size_t band = 0; band < bands; ++band) {
        chosen |= Settings{band_bits >> band & 1} * ((Settings{1} << first_thresholds) - 1) << band * thresholds;
    }
    return chosen;
}

Settings reached_by(double overlap) {
    return settings_of(~0U, std::ranges::count_if(overlaps, [overlap](double least) { return overlap >= least; }));
}

Settings counted_in(const LabelledBox& truth) {
    return truth.role == Role::crowd ? 0 : settings_of(bands_of(truth.area));
}

template <class Visit>
void for_each_setting(Settings chosen, Visit visit) {
    for (; chosen != 0; chosen &= chosen - 1) visit(std::countr_zero(chosen));
}

/// A point for each hit is enough, as precision only falls between hits.
std::array<RankedCurve, settings> curves_of(std::span<const Verdict> ranked, std::size_t max_detections) {
    std::array<RankedCurve, settings> curves;
    // A detection is false in the bands of its area unless it matched. Most match nothing, and cost only `in_band`.
    std::array<std::uint32_t, bands> in_band{};
    std::array<std::uint32_t, settings> matched_in_band{};
    for (const Verdict& verdict : ranked) {
        if (verdict.rank >= max_detections) continue;
        for (std::size_t band = 0; band < bands; ++band) in_band[band] += verdict.bands >> band & 1;
        if (verdict.matches == 0) continue;
        for_each_setting(verdict.matches & settings_of(verdict.bands), [&](int s) { ++matched_in_band[s]; });
        for_each_setting(verdict.hits, [&](int s) {
            const auto hits = static_cast<std::uint32_t>(curves[s].points.size() + 1);
            curves[s].points.push_back({verdict.score, hits, in_band[s / thresholds] - matched_in_band[s]});
        });
    }
    return curves;
}

Value recall_within(std::span<const Verdict> ranked, std::size_t limit, std::size_t truths) {
    std::size_t hits = 0;
    for (const Verdict& verdict : ranked) {
        if (verdict.hits != 0 && verdict.rank < limit) hits += std::popcount(verdict.hits & settings_of(1));
    }
    return ratio(hits, thresholds * truths);
}

}  // namespace

std::uint8_t bands_of(double area) {
    const bool small = area <= small_limit;
    const bool medium = area >= small_limit && area <= medium_limit;
    const bool large = area >= medium_limit;
    return 1 | small << 1 | medium << 2 | large << 3;
}

void judge(std::span<Match> candidates, std::span<const LabelledBox> truths, std::span<Verdict> verdicts) {
    match_greedily(candidates, truths, reached_by, counted_in, [&](const Match& pair, Settings won) {
        verdicts[pair.result].matches |= won;
        verdicts[pair.result].hits |= won & counted_in(truths[pair.truth]);
    });
}

void TruthCounts::add(const LabelledBox& truth) {
    for (std::size_t band = 0; band < bands; ++band) in_band[band] += counted_in(truth) >> band * thresholds & 1;
}

void summarise(std::span<const Verdict> ranked, const TruthCounts& truths, std::size_t max_detections,
               ClassDetections& figures) {
    std::array<RankedCurve, settings> curves = curves_of(ranked, max_detections);
    for (std::size_t band = 0; band < bands; ++band) {
        Mean precision;
        std::size_t hits = 0;
        for (RankedCurve& curve : std::span(curves).subspan(band * thresholds, thresholds)) {
            curve.positives = truths.in_band[band];
            precision.add(average_precision(curve, ApVariant::coco));
            hits += curve.points.size();
        }
        figures.coco_ap[band] = ratio(precision.sum, precision.defined);
        figures.coco_recall[band] = ratio(hits, thresholds * truths.in_band[band]);
    }
    figures.coco_ap50 = average_precision(curves[0], ApVariant::coco);
    figures.coco_ap75 = average_precision(curves[threshold_75], ApVariant::coco);
    figures.coco_recall_of_1 = recall_within(ranked, 1, truths.in_band[0]);
    figures.coco_recall_of_10 = recall_within(ranked, 10, truths.in_band[0]);
}

}  // namespace sketchwarp::coco
