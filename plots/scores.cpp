#include "plots/scores.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sketchwarp::plots {
namespace {

constexpr std::size_t max_matrix_classes = 40;
constexpr std::size_t max_named_curves = 10;
/// A share of an axis that is too small to see.
constexpr double resolution = 0.003;

Axis share_axis(std::string label) { return {.label = std::move(label), .min = 0, .max = 1.02}; }

double share(double count, std::size_t total) { return count / static_cast<double>(total); }

/// Keeps the marks on both sides of each visible move, so that corners stay where they are.
template <class Place>
std::vector<Mark> trace(const RankedCurve& curve, Mark start, Place place) {
    std::vector<Mark> marks{std::move(start)};
    for (std::size_t i = 0; i < curve.points.size(); ++i) {
        const Mark next = place(curve.points[std::min(i + 1, curve.points.size() - 1)]);
        const double move = std::abs(next.x - marks.back().x) + std::abs(next.y - marks.back().y);
        if (move >= resolution || i + 1 == curve.points.size()) marks.push_back(place(curve.points[i]));
    }
    return marks;
}

std::vector<Mark> roc_marks(const RankedCurve& curve) {
    return trace(curve, {}, [&](const CurvePoint& point) {
        return Mark{share(point.false_positives, curve.negatives), share(point.true_positives, curve.positives)};
    });
}

/// As steps, because precision does not change linearly between two points.
std::vector<Mark> precision_recall_marks(const RankedCurve& curve) {
    const std::vector<Mark> corners = trace(curve, {}, [&](const CurvePoint& point) {
        return Mark{share(point.true_positives, curve.positives), point.precision()};
    });
    std::vector<Mark> steps;
    for (std::size_t i = 1; i < corners.size(); ++i) {
        steps.push_back({corners[i - 1].x, corners[i].y});
        steps.push_back(corners[i]);
    }
    return steps.empty() ? corners : steps;
}

template <class Area>
void add_curves(Figure& figure, std::span<const ClassCurve> curves, std::string_view area_name, Area area_of,
                std::vector<Mark> (*marks_of)(const RankedCurve&)) {
    std::vector<std::pair<double, const ClassCurve*>> shown;
    for (const ClassCurve& entry : curves) {
        if (const Value area = area_of(entry.curve)) shown.emplace_back(*area, &entry);
    }
    if (shown.size() > max_named_curves) {
        figure.title += fmt::format(": the {} largest of {} classes", max_named_curves, shown.size());
        std::ranges::stable_sort(shown, std::greater(),
                                 [](const auto& entry) { return entry.second->curve.positives; });
        shown.resize(max_named_curves);
    }
    for (const auto& [area, entry] : shown) {
        std::get<LineChart>(figure.chart)
            .curves.push_back({fmt::format("{} ({} {:.3f})", entry->name, area_name, area), marks_of(entry->curve),
                               Curve::Style::line});
    }
}

std::vector<std::size_t> most_confused_classes(const ConfusionMatrix& matrix) {
    std::vector<std::size_t> classes(matrix.classes().size());
    std::iota(classes.begin(), classes.end(), 0);
    std::ranges::stable_sort(classes, std::greater(), [&](std::size_t i) {
        return matrix.row_total(i) + matrix.column_total(i) - 2 * matrix.at(i, i);
    });
    classes.resize(std::min(classes.size(), max_matrix_classes));
    std::ranges::sort(classes);
    return classes;
}

}  // namespace

Figure confusion_figure(const ConfusionMatrix& matrix) {
    const std::vector<std::size_t> shown = most_confused_classes(matrix);
    HeatMap map{.column_label = "Predicted class", .row_label = "True class", .scale = {.label = "Count", .min = 0}};
    for (const std::size_t row : shown) {
        map.rows.push_back(matrix.classes()[row]);
        for (const std::size_t column : shown) map.values.push_back(static_cast<double>(matrix.at(row, column)));
    }
    map.columns = map.rows;
    std::string title = "Confusion matrix";
    if (shown.size() < matrix.classes().size()) {
        title += fmt::format(": the {} most confused of {} classes", shown.size(), matrix.classes().size());
    }
    return {"confusion", std::move(title), std::move(map), "The diagonal holds the right answers."};
}

Figure roc_figure(std::span<const ClassCurve> curves) {
    Figure figure{"roc", "ROC",
                  LineChart{share_axis("False-positive rate"), share_axis("True-positive rate"), {}, true},
                  "Each class against the rest. The dashed line is chance."};
    add_curves(figure, curves, "AUC", auc, roc_marks);
    std::get<LineChart>(figure.chart).curves.push_back({"", {{0, 0}, {1, 1}}, Curve::Style::dashed});
    return figure;
}

Figure precision_recall_figure(std::span<const ClassCurve> curves, ApVariant variant) {
    Figure figure{"precision-recall", "Precision and recall",
                  LineChart{share_axis("Recall"), share_axis("Precision"), {}, true}, "Each class against the rest."};
    const auto area = [variant](const RankedCurve& curve) { return average_precision(curve, variant); };
    add_curves(figure, curves, "AP", area, precision_recall_marks);
    return figure;
}

Figure detection_figure(const RankedCurve& curve, std::size_t images) {
    const std::size_t most = std::max(curve.points.empty() ? 0U : curve.points.back().false_positives, 1U);
    std::vector<Mark> marks = trace(curve, {}, [&](const CurvePoint& point) {
        return Mark{share(point.false_positives, most), share(point.true_positives, curve.positives)};
    });
    for (Mark& mark : marks) mark.x *= share(most, images);
    const Axis false_detections{.label = "False detections per image", .min = 0, .max = 1.02 * share(most, images)};
    return {"detection-curve",
            fmt::format("Recall against false detections: {} objects in {} images", curve.positives, images),
            LineChart{false_detections, share_axis("Recall"), {{"", std::move(marks), Curve::Style::line}}},
            "All classes together, as the threshold on the score falls."};
}

}  // namespace sketchwarp::plots
