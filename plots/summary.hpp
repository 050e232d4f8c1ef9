#pragma once

#include "plots/page.hpp"
#include "results/summary.hpp"

namespace sketchwarp::plots {

/// Adds the ranks, tests, diagram, table and scatter plots of one of the sweep's summaries.
void present_summary(const MeasuredSweep& sweep, const results::Summary& summary, Page& page);

/// A row for each point whose window was learned, if there are any.
void present_learned_windows(const MeasuredSweep& sweep, Page& page);

}  // namespace sketchwarp::plots
