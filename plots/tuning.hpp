#pragma once

#include "plots/figure.hpp"
#include "sketchwarp/tune.hpp"

namespace sketchwarp::plots {

/// The error rate against the window with a curve for each k, or against k if one window was tried.
Figure tuning_figure(const Tuning& tuning, const Dataset& references);

}  // namespace sketchwarp::plots
