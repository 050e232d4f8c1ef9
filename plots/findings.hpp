// What the results of the main report show, in sentences. Each is empty if the sweeps do not hold what it needs.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "plots/result_types.hpp"

namespace sketchwarp::plots {

using Sweeps = std::vector<const MeasuredSweep*>;

Rows fits_of(const Sweeps& sweeps);
std::vector<const Sample*> samples_of(const Sweeps& sweeps);

/// Those that are not empty, with spaces between them.
std::string sentences(const Names& parts);

/// How many of the fits have each verdict.
std::string tally(const Rows& fits, std::string_view subject);
/// Names the fits that disagree or are too noisy.
std::string exceptions(const Rows& fits);
/// Names the fits that keep to their theory but for one jump.
std::string jumps(const Rows& fits);
/// Names the curves along which the time of a unit of work, such as "a cell", changes by a quarter or more.
std::string unit_time_findings(const MeasuredSweep& sweep, std::string_view unit);

/// The full matrix against the rolling row, on the longest pair.
std::string memory_findings(const Sweeps& sweeps);
/// The exponents of a plain search's time in q, l and N.
std::string growth_findings(const Sweeps& lengths, const Sweeps& sizes);
/// Early abandoning in the best and worst orders.
std::string order_findings(const Sweeps& sweeps);
/// The queue alone, from the least k to the greatest.
std::string queue_findings(const Sweeps& sweeps);
/// The price of a cell and of a level of the queue, by the model that resolves the latter best.
std::string model_findings(const Rows& models);
/// The error rate for each k, and whether it is the published one.
std::string error_findings(const Sweeps& sweeps);
/// The time from the least k to the greatest, its verdict, and what the counts say of its cause.
std::string k_findings(const Sweeps& sweeps);

}  // namespace sketchwarp::plots
