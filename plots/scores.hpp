// Figures of scores. A caller may change a figure's name, title and caption before it is drawn.
#pragma once

#include <cstddef>
#include <span>

#include "plots/figure.hpp"
#include "sketchwarp/confusion.hpp"
#include "sketchwarp/curve.hpp"

namespace sketchwarp::plots {

/// Of many classes it shows those with the most errors.
Figure confusion_figure(const ConfusionMatrix& matrix);

/// The next two leave out a curve whose area is undefined, and of many curves they show those with the most positives.
Figure roc_figure(std::span<const ClassCurve> curves);
Figure precision_recall_figure(std::span<const ClassCurve> curves, ApVariant variant = ApVariant::step);

/// Recall against false detections an image.
Figure detection_figure(const RankedCurve& curve, std::size_t images);

}  // namespace sketchwarp::plots
