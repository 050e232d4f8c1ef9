#pragma once

#include <span>
#include <vector>

#include "harness/plan.hpp"
#include "results/folder.hpp"

namespace sketchwarp::harness {

/// The rows of run.csv, one an experiment: what was asked for, of which data, program and machine.
Rows describe_run(std::span<const Experiment> experiments, const Names& overrides, Context& context);

/// Every point, sweep after sweep, as its rows name it. The experiments must outlive the result.
/// `point_id` is a digest of its kind and variables. `point_checksum` is one of all else that it alone depends on: the
/// content of its files, its `code`, and how its sweep is timed and fitted.
std::vector<results::PlannedPoint> describe_points(std::span<const Experiment> experiments, Context& context);

}  // namespace sketchwarp::harness
