#pragma once

#include <span>

#include "harness/plan.hpp"

namespace sketchwarp::harness {

/// The rows of run.csv, one an experiment: what was asked for, of which data, program and machine.
Rows describe_run(std::span<const Experiment> experiments, const Names& overrides);

}  // namespace sketchwarp::harness
