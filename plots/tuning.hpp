#pragma once

#include "plots/figure.hpp"
#include "sketchwarp/tune.hpp"

namespace sketchwarp::plots {

/// For each measure in turn, the first of its trials with the fewest errors.
std::vector<Trial> best_for_each_measure(const Tuning& tuning);

/// The error rate against the window with a curve for each k, or against k if one window was tried. Several
/// measures, or windows among which is a parallelogram, get a bar each.
Figure tuning_figure(const Tuning& tuning, const Dataset& references);

}  // namespace sketchwarp::plots
