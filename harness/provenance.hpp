#pragma once

#include <span>

#include "harness/plan.hpp"

namespace sketchwarp::harness {

/// The version of results.csv and of the files beside it.
inline constexpr int results_format = 1;

/// The rows of run.csv, one an experiment: what was asked for, of which data, program and machine.
Records describe_run(std::span<const Experiment> experiments, const Names& overrides);

}  // namespace sketchwarp::harness
