#pragma once

#include "plots/page.hpp"

namespace sketchwarp::plots {

/// For each data set, the error rate against the search time: a curve for each way to choose a few references of each
/// class, and a mark for the whole set. Then the table.
void present_averages(const MeasuredSweep& sweep, Page& page);

}  // namespace sketchwarp::plots
