// Measured growth against theory. docs/verdicts.md states the rule for the verdicts.
#pragma once

#include <map>
#include <span>
#include <string>

#include "results/regression.hpp"
#include "results/sweep.hpp"

namespace sketchwarp::results {

/// How far the exponent of a count may lie from its theory. This leaves room for terms of lower order.
inline constexpr double count_tolerance = 0.15;
/// The same for a time. Caches bend a time's curve by a part of a power, while one loop more adds a whole one.
inline constexpr double time_tolerance = 0.5;

/// What the theory says about growth in a numeric variable.
enum class Fit { tight, upper_bound, none };

/// Whether threads waited for a core in enough of a point's repetitions to move its median.
bool was_busy(const Sample& sample);

/// Rows of fits.csv: the exponent of each measure that has a theory, in each varied number, for each curve.
/// A variable that `fit_of` does not list is tight. Points that lack a measure are left out of its fit.
Rows fit_exponents(const MeasuredSweep& sweep, const std::map<std::string, Fit>& fit_of);

/// Rows of models.csv: seconds per query = a·N·q·l + b·N·log2(k) + c, for each kernel of each experiment's searches.
/// Under a window, the cells of the band stand for q·l.
Rows fit_search_models(std::span<const MeasuredSweep> sweeps);

}  // namespace sketchwarp::results
