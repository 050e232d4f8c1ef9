// What a report says of users' own kernels.
#pragma once

#include "plots/page.hpp"
#include "plots/result_types.hpp"

namespace sketchwarp::plots {

/// Names the points at which a kernel failed, and the causes.
void present_failures(const MeasuredSweep& sweep, Page& page);

/// Recall and relative error against time, if a kernel is approximate. Exact kernels are drawn beside it.
void present_approximation(const MeasuredSweep& sweep, Page& page);

/// The checksum of each foreign kernel's source, and how it was compiled.
TextTable provenance_table(const std::vector<MeasuredSweep>& sweeps);

}  // namespace sketchwarp::plots
