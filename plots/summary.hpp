#pragma once

#include "plots/page.hpp"
#include "results/summary.hpp"

namespace sketchwarp::plots {

/// Adds the ranks, tests, diagram, table and scatter plots of one of the sweep's summaries.
void present_summary(const MeasuredSweep& sweep, const results::Summary& summary, Page& page);

/// A row for each point that learned the key, which is "window" or "measure", if there are any.
void present_learned(const MeasuredSweep& sweep, const std::string& key, Page& page);

}  // namespace sketchwarp::plots
