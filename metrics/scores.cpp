// Scores of labels, masks and segmentations.
#include "sketchwarp/scores.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "core/fail.hpp"
#include "core/pixels.hpp"
#include "metrics/mean.hpp"
#include "sketchwarp/labels.hpp"
#include "sketchwarp/measures.hpp"

namespace sketchwarp {
namespace {

constexpr double least_reliable_expected_count = 5;

void require_consistent(const Predictions& predictions) {
    const std::size_t samples = predictions.truth.size();
    if (samples == 0) fail("there is no sample to score");
    if (predictions.predicted.empty() && predictions.columns.empty()) fail("there are no predictions and no scores");
    if (!predictions.predicted.empty() && predictions.predicted.size() != samples) {
        fail("{} predictions for {} labels", predictions.predicted.size(), samples);
    }
    for (const ScoreColumn& column : predictions.columns) {
        if (column.scores.size() != samples) fail("{} scores for {} labels", column.scores.size(), samples);
    }
    for (const auto* labels : {&predictions.truth, &predictions.predicted}) {
        if (!labels->empty() && std::ranges::max(*labels) >= predictions.classes.size()) fail("a label names no class");
    }
}

/// What gives the classifier's labels, predicted or scored, the spelling of the true ones.
Renaming true_spellings(const Predictions& predictions) {
    const auto labels_of = [&](const std::vector<std::uint32_t>& samples) {
        std::vector<std::uint8_t> occurs(predictions.classes.size());
        for (const std::uint32_t label : samples) occurs[label] = 1;
        LabelSet set;
        for (std::size_t i = 0; i < occurs.size(); ++i) {
            if (occurs[i] != 0) set.labels.insert(canonical_label(predictions.classes[i]));
        }
        return set;
    };
    LabelSet given = labels_of(predictions.predicted);
    for (const ScoreColumn& column : predictions.columns) given.labels.insert(canonical_label(column.label));
    return match_labels(labels_of(predictions.truth), given).second;
}

Classes classes_of(std::vector<std::string> labels, const Renaming& renaming) {
    for (std::string& label : labels) label = renamed(canonical_label(label), renaming);
    return find_classes(labels);
}

class LabelScorer {
public:
    LabelScorer(const Predictions& predictions, std::optional<std::string> positive)
        : predictions_(predictions),
          renaming_(true_spellings(predictions)),
          classes_(classes_of(predictions.classes, renaming_)),
          positive_(std::move(positive)),
          is_true_(classes_.names.size()) {
        for (const std::uint32_t label : predictions.truth) is_true_[classes_.of[label]] = true;
        const auto names_no_class = [](const ScoreColumn& column) { return column.label.empty(); };
        if (!positive_ && std::ranges::any_of(predictions.columns, names_no_class)) positive_ = "1";
    }

    ScoreReport run() && {
        if (positive_) settle_positive(*positive_);
        for (const std::string& name : classes_.names) report_.classes.push_back({name, {}});
        if (!predictions_.predicted.empty()) score_decisions();
        if (!predictions_.columns.empty()) score_columns();
        std::erase_if(report_.classes, [](const ClassScores& entry) { return entry.scores.empty(); });
        return std::move(report_);
    }

private:
    std::optional<std::size_t> find(const std::string& label) const {
        const std::vector<std::string>& names = classes_.names;
        const auto found = std::ranges::find(names, renamed(canonical_label(label), renaming_));
        return found == names.end() ? std::optional<std::size_t>() : found - names.begin();
    }

    /// A truth of one class may just have no positive sample.
    void settle_positive(std::string& name) const {
        if (find(name) || classes_.names.size() == 1) return;
        name = canonical_label(name);
        name = renamed(name, match_labels({std::set(classes_.names.begin(), classes_.names.end())}, {{name}}).second);
        if (find(name)) return;
        fail("no sample is of the positive class '{}': name one of the {} classes, such as '{}', as positive", name,
             classes_.names.size(), classes_.names.back());
    }

    void note_weak_points(const ConfusionMatrix& matrix) {
        if (chi_squared(matrix).least_expected_count < least_reliable_expected_count) {
            report_.notes.emplace_back("some expected counts are below 5, so chi_squared is unreliable as a test");
        }
        for (std::size_t i = 0; i < classes_.names.size(); ++i) {
            if (matrix.row_total(i) > 0 && matrix.column_total(i) > 0) continue;
            report_.notes.push_back(
                fmt::format("some classes are only true or only predicted, such as '{}'", classes_.names[i]));
            break;
        }
    }

    void score_decisions() {
        ConfusionMatrix& matrix = report_.confusion.emplace(classes_.names);
        bool any_known = false;
        for (std::size_t i = 0; i < predictions_.truth.size(); ++i) {
            const std::size_t predicted = classes_.of[predictions_.predicted[i]];
            matrix.add(classes_.of[predictions_.truth[i]], predicted);
            any_known = any_known || is_true_[predicted];
        }
        if (!any_known) {
            fail("no predicted class is among the true ones: the first sample has '{}' for '{}'",
                 predictions_.classes[predictions_.predicted[0]], predictions_.classes[predictions_.truth[0]]);
        }
        append_scores(report_.scores, matrix);
        note_weak_points(matrix);
        Means<Outcomes> means;
        const std::optional<std::size_t> positive = positive_ ? find(*positive_) : std::nullopt;
        for (std::size_t i = 0; i < classes_.names.size(); ++i) {
            append_scores(report_.classes[i].scores, matrix.outcomes(i));
            if (!positive_ || positive == i) means.add(matrix.outcomes(i));
        }
        means.append_to(report_.scores);
    }

    void score_columns() {
        Means<RankedCurve> means;
        bool any_known = false;
        for (const ScoreColumn& column : predictions_.columns) {
            const std::string name = column.label.empty() ? positive_.value_or("") : column.label;
            const std::optional<std::size_t> label = find(name);
            if (positive_ && (label != find(*positive_) || (!label && name != *positive_))) continue;
            if (positive_ && !report_.curves.empty()) fail("two columns hold scores for the class '{}'", name);
            std::vector<std::uint8_t> is_positive(predictions_.truth.size());
            std::ranges::transform(predictions_.truth, is_positive.begin(),
                                   [&](std::uint32_t truth) { return classes_.of[truth] == label; });
            report_.curves.push_back({name, roc_curve(column.scores, is_positive)});
            means.add(report_.curves.back().curve);
            if (label) append_scores(report_.classes[*label].scores, report_.curves.back().curve);
            any_known = any_known || label;
        }
        if (report_.curves.empty()) fail("no column holds scores for the class '{}'", positive_.value_or(""));
        if (!any_known && classes_.names.size() > 1) {
            fail("no column of scores names a class: one is for '{}', and a class is '{}'", report_.curves[0].name,
                 classes_.names[0]);
        }
        means.append_to(report_.scores);
    }

    const Predictions& predictions_;
    Renaming renaming_;
    Classes classes_;
    std::optional<std::string> positive_;
    std::vector<bool> is_true_;
    ScoreReport report_;
};

/// If any has colours, gives them all one channel in which each colour has a value of its own, and black has 0.
void number_colours(std::span<Image> masks) {
    constexpr std::size_t max_regions = 256;
    if (std::ranges::all_of(masks, [](const Image& mask) { return mask.channels == 1; })) return;
    std::unordered_map<std::uint32_t, std::uint8_t> values{{0, 0}};
    for (Image& mask : masks) {
        const Image rgb = to_rgb(mask);
        mask = Image::filled(rgb.width, rgb.height);
        for (std::size_t i = 0; i < mask.pixels.size(); ++i) {
            const std::uint32_t colour = rgb.pixels[3 * i] << 16 | rgb.pixels[3 * i + 1] << 8 | rgb.pixels[3 * i + 2];
            if (colour != 0) mask.pixels[i] = values.try_emplace(colour, values.size()).first->second;
            if (values.size() > max_regions) fail("the masks have more than {} colours", max_regions);
        }
    }
}

}  // namespace

ScoreReport score_labels(const Predictions& predictions, const std::optional<std::string>& positive) {
    require_consistent(predictions);
    return LabelScorer(predictions, positive).run();
}

Scores score_masks(Image truth, Image result, const MaskOptions& options) {
    if (options.regions && options.threshold) fail<UsageError>("regions take no threshold");
    if (options.threshold && (*options.threshold < 1 || *options.threshold > 255)) {
        fail<UsageError>("a threshold is a grey level from 1 to 255, not {}", *options.threshold);
    }
    std::array<Image, 2> both{std::move(truth), std::move(result)};
    if (!options.threshold) number_colours(both);
    if (!options.regions) {
        for (Image& mask : both) mask = binary_mask(to_grey(mask), options.threshold);
    }
    const MaskPair masks(std::move(both[0]), std::move(both[1]));
    Scores scores;
    append_scores(scores, masks);
    append_scores(scores, masks.contours);
    append_scores(scores, masks.object_pixels);
    Means<BoxPair> boxes;
    const std::optional<Box> true_box = box_of(masks.truth);
    const std::optional<Box> result_box = box_of(masks.result);
    if (true_box && result_box) boxes.add({*true_box, *result_box});
    boxes.append_to(scores);
    return scores;
}

std::vector<Scores> score_regions(const Image& image, std::vector<Image> segmentations) {
    const Image grey = to_grey(image);
    for (Image& regions : segmentations) number_colours({&regions, 1});
    const Image majority = majority_mask(segmentations);
    std::vector<Scores> lists(segmentations.size());
    for (std::size_t i = 0; i < lists.size(); ++i) {
        append_scores(lists[i], Segmentation{grey, segmentations[i]});
        if (lists.size() > 1) append_scores(lists[i], MaskVote{segmentations[i], majority});
    }
    return lists;
}

}  // namespace sketchwarp
