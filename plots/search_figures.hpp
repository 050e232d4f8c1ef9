#pragma once

#include "plots/page.hpp"
#include "plots/result_types.hpp"

namespace sketchwarp::plots {

/// Adds the figures and tables that suit what a sweep of searches varies.
void present_search(const MeasuredSweep& sweep, Page& page);

/// Whether its error rate is the published one, to the four places in which those are given.
bool matches_published(const Sample& sample);

}  // namespace sketchwarp::plots
