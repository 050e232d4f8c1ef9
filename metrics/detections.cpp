#include <numeric>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "metrics/alignment.hpp"
#include "metrics/global_score.hpp"
#include "metrics/mean.hpp"
#include "metrics/ranking.hpp"
#include "metrics/verdicts.hpp"

namespace sketchwarp {
namespace {

/// Sums are taken batch by batch, so that they do not depend on the number of threads.
constexpr std::size_t images_in_batch = 32;

/// The positions of items, grouped by a small key and otherwise in their order.
class Groups {
public:
    template <class Item>
    Groups(const std::vector<Item>& items, std::uint32_t Item::*key, std::size_t keys)
        : starts_(keys + 1), members_(items.size()) {
        for (const Item& item : items) ++starts_[item.*key + 1];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        std::vector<std::uint32_t> next = starts_;
        for (std::uint32_t i = 0; i < items.size(); ++i) members_[next[items[i].*key]++] = i;
    }

    /// How many items have a lower key.
    std::size_t start(std::size_t key) const { return starts_[key]; }

    std::span<const std::uint32_t> operator[](std::size_t key) const {
        return std::span(members_).subspan(starts_[key], starts_[key + 1] - starts_[key]);
    }

private:
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> members_;
};

/// Copies of these items, highest score first.
template <class Item>
std::vector<Item> ranked_copies(const std::vector<Item>& items, std::span<const std::uint32_t> positions) {
    std::vector<std::pair<double, std::uint32_t>> order;
    order.reserve(positions.size());
    for (const std::uint32_t position : positions) order.emplace_back(items[position].score, position);
    sort_by_falling_score(order, [](const auto& entry) { return entry.first; });
    std::vector<Item> copies;
    copies.reserve(order.size());
    for (const auto& entry : order) copies.push_back(items[entry.second]);
    return copies;
}

struct Batch {
    Means<ImageDetections> images;
    Means<BoxPair> matched_boxes;
    /// The label of each truth that the chosen rule matched.
    std::vector<std::uint32_t> found;
    /// True and given labels, with the background as the last class.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> confusions;
};

/// The boxes of one image. Results and their verdicts go by falling score.
struct Scene {
    std::vector<LabelledBox> truths;
    std::vector<LabelledBox> results;
    std::span<Verdict> verdicts;
    std::vector<Match> pairs;

    std::vector<Match> candidates(double threshold, bool same_class) const {
        std::vector<Match> chosen = pairs;
        std::erase_if(chosen, [&](const Match& pair) {
            return pair.overlap < threshold || (same_class && truths[pair.truth].label != results[pair.result].label);
        });
        return chosen;
    }

    bool counts(const Match& pair) const { return truths[pair.truth].role == Role::normal; }

    void record(const std::vector<Match>& matches, Outcome Verdict::*field) const {
        for (const Match& pair : matches) {
            Outcome& outcome = verdicts[pair.result].*field;
            if (outcome != Outcome::matched) outcome = counts(pair) ? Outcome::matched : Outcome::ignored;
        }
    }
};

struct ClassTotals {
    coco::TruthCounts coco_truths;
    std::size_t truths = 0;
    Outcomes outcomes;
    ClassDetections figures;
};

class DetectionScorer {
public:
    DetectionScorer(const AlignedBoxes& boxes, const DetectionOptions& options)
        : boxes_(boxes),
          options_(options),
          truths_of_image_(boxes.truths, &LabelledBox::image, boxes.images),
          results_of_image_(boxes.results, &LabelledBox::image, boxes.images),

          verdicts_(boxes.results.size()),
          batches_((boxes.images + images_in_batch - 1) / images_in_batch),
          classes_(boxes.classes.size()) {}

    DetectionReport run() && {
        parallel_for(batches_.size(), options_.threads, [this](std::size_t batch, std::size_t) { judge_batch(batch); });
        for (const LabelledBox& truth : boxes_.truths) {
            classes_[truth.label].coco_truths.add(truth);
            if (truth.role == Role::normal) ++classes_[truth.label].truths;
        }
        for (const Batch& batch : batches_) {
            for (const std::uint32_t label : batch.found) ++classes_[label].outcomes.true_positives;
        }
        const Groups of_class(verdicts_, &Verdict::label, classes_.size());
        parallel_for(classes_.size(), options_.threads, [&](std::size_t label, std::size_t) {
            summarise(ranked_copies(verdicts_, of_class[label]), classes_[label]);
        });
        return report();
    }

private:
    void judge_batch(std::size_t batch) {
        std::vector<std::uint32_t> seen_of_class(classes_.size());
        const std::size_t first = batch * images_in_batch;
        for (std::size_t image = first; image < std::min(first + images_in_batch, boxes_.images); ++image) {
            const Scene scene = scene_of(image, seen_of_class);
            std::vector<Match> candidates = scene.candidates(coco::least_overlap, true);
            coco::judge(candidates, scene.truths, scene.verdicts);
            judge_at_threshold(scene, batches_[batch]);
            if (options_.for_figures) count_confusions(scene, batches_[batch]);
        }
    }

    /// `seen_of_class` is all 0, before and after.
    Scene scene_of(std::size_t image, std::vector<std::uint32_t>& seen_of_class) {
        Scene scene;
        for (const std::uint32_t truth : truths_of_image_[image]) scene.truths.push_back(boxes_.truths[truth]);
        scene.results = ranked_copies(boxes_.results, results_of_image_[image]);
        scene.verdicts = std::span(verdicts_).subspan(results_of_image_.start(image), scene.results.size());
        for (std::size_t r = 0; r < scene.results.size(); ++r) {
            const LabelledBox& result = scene.results[r];
            scene.verdicts[r] = {.score = result.score,
                                 .label = result.label,
                                 .rank = seen_of_class[result.label]++,
                                 .bands = coco::bands_of(result.area)};
        }
        for (const LabelledBox& result : scene.results) seen_of_class[result.label] = 0;
        scene.pairs = overlapping_pairs(scene.truths, scene.results,
                                        std::min({coco::least_overlap, options_.iou, options_.global.threshold}));
        return scene;
    }

    void judge_at_threshold(const Scene& scene, Batch& batch) const {
        const std::vector<Match> candidates = scene.candidates(options_.iou, true);
        std::vector<Match> matches = match(candidates, scene.truths, MatchRule::voc);
        scene.record(matches, &Verdict::by_voc_rule);
        if (options_.rule != MatchRule::voc) matches = match(candidates, scene.truths, options_.rule);
        scene.record(matches, &Verdict::by_chosen_rule);

        std::vector<bool> found(scene.truths.size());
        for (const Match& pair : matches) {
            if (!scene.counts(pair)) continue;
            const LabelledBox& truth = scene.truths[pair.truth];
            if (!found[pair.truth]) batch.found.push_back(truth.label);
            found[pair.truth] = true;
            if (boxes_.in_pixels) batch.matched_boxes.add({truth.box, scene.results[pair.result].box});
        }
        const double false_positives = std::ranges::count(scene.verdicts, Outcome::unmatched, &Verdict::by_chosen_rule);
        batch.images.add({global_score(scene.truths, scene.results, scene.pairs, options_.global), false_positives});
    }

    void count_confusions(const Scene& scene, Batch& batch) const {
        const std::uint32_t background = classes_.size();
        std::vector<std::uint32_t> given(scene.truths.size(), background);
        std::vector<bool> matched(scene.results.size());
        for (const Match& pair : match(scene.candidates(options_.iou, false), scene.truths, MatchRule::coco)) {
            given[pair.truth] = scene.results[pair.result].label;
            matched[pair.result] = true;
        }
        for (std::size_t t = 0; t < given.size(); ++t) {
            if (scene.truths[t].role == Role::normal) batch.confusions.emplace_back(scene.truths[t].label, given[t]);
        }
        for (std::size_t r = 0; r < matched.size(); ++r) {
            if (!matched[r]) batch.confusions.emplace_back(background, scene.results[r].label);
        }
    }

    void summarise(const std::vector<Verdict>& ranked, ClassTotals& totals) const {
        coco::summarise(ranked, totals.coco_truths, options_.max_detections, totals.figures);
        RankedCurve& curve = totals.figures.voc_curve;
        curve.positives = totals.truths;
        curve.points.reserve(ranked.size());
        CurvePoint point;
        for (const Verdict& verdict : ranked) {
            if (verdict.by_voc_rule == Outcome::ignored) continue;
            point.threshold = verdict.score;
            ++(verdict.by_voc_rule == Outcome::matched ? point.true_positives : point.false_positives);
            curve.points.push_back(point);
        }
        totals.outcomes.false_positives = std::ranges::count(ranked, Outcome::unmatched, &Verdict::by_chosen_rule);
        totals.outcomes.false_negatives = totals.truths - totals.outcomes.true_positives;
    }

    DetectionReport report() {
        DetectionReport report;
        report.notes = boxes_.notes;
        report.images = boxes_.images;
        Means<ClassDetections> over_classes;
        Outcomes total;
        for (std::size_t label = 0; label < classes_.size(); ++label) {
            ClassTotals& totals = classes_[label];
            Scores scores;
            append_scores(scores, totals.figures);
            append_scores(scores, totals.outcomes);
            over_classes.add(totals.figures);
            total.true_positives += totals.outcomes.true_positives;
            total.false_positives += totals.outcomes.false_positives;
            total.false_negatives += totals.outcomes.false_negatives;
            report.classes.push_back({boxes_.classes[label], std::move(scores)});
            report.curves.push_back({boxes_.classes[label], std::move(totals.figures.voc_curve)});
        }
        const auto never_given = [](const ClassCurve& entry) {
            return entry.curve.positives > 0 && entry.curve.points.empty();
        };
        if (const auto entry = std::ranges::find_if(report.curves, never_given); entry != report.curves.end()) {
            report.notes.push_back(
                fmt::format("some classes of the truth have no detection, such as '{}'", entry->name));
        }

        over_classes.append_to(report.scores);
        append_scores(report.scores, total);
        append_means_of_batches(report.scores);
        if (options_.for_figures) {
            report.confusion = confusion();
            report.all_classes = curve_of_all_classes();
        }
        return report;
    }

    void append_means_of_batches(Scores& scores) const {
        Batch all;
        for (const Batch& batch : batches_) {
            all.images.add(batch.images);
            all.matched_boxes.add(batch.matched_boxes);
        }
        all.images.append_to(scores);
        all.matched_boxes.append_to(scores);
    }

    ConfusionMatrix confusion() const {
        std::vector<std::string> names = boxes_.classes;
        names.emplace_back("(background)");
        ConfusionMatrix matrix(std::move(names));
        for (const Batch& batch : batches_) {
            for (const auto& [truth, given] : batch.confusions) matrix.add(truth, given);
        }
        return matrix;
    }

    RankedCurve curve_of_all_classes() const {
        std::vector<double> scores;
        std::vector<std::uint8_t> is_right;
        for (const Verdict& verdict : verdicts_) {
            if (verdict.by_voc_rule == Outcome::ignored) continue;
            scores.push_back(verdict.score);
            is_right.push_back(verdict.by_voc_rule == Outcome::matched ? 1 : 0);
        }
        RankedCurve curve{roc_curve(scores, is_right).points};
        for (const ClassTotals& totals : classes_) curve.positives += totals.truths;
        return curve;
    }

    const AlignedBoxes& boxes_;
    const DetectionOptions& options_;
    Groups truths_of_image_;
    Groups results_of_image_;
    /// Image after image.
    std::vector<Verdict> verdicts_;
    std::vector<Batch> batches_;
    std::vector<ClassTotals> classes_;
};

}  // namespace

DetectionReport score_detections(Annotations truth, Annotations results, const DetectionOptions& options) {
    require_overlap_threshold(options.iou);
    require_overlap_threshold(options.global.threshold);
    if (options.max_detections == 0) fail<UsageError>("the limit of detections must be at least 1");
    const AlignedBoxes boxes = align(std::move(truth), std::move(results), options);
    return DetectionScorer(boxes, options).run();
}

}  // namespace sketchwarp
