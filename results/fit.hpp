// Measured growth against theory. docs/experiments.md states the rule for the verdicts.
#pragma once

#include <cmath>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "results/regression.hpp"
#include "results/sweep.hpp"

namespace sketchwarp::results {

/// How far an exponent may lie from its theory and still agree.
inline constexpr double exponent_tolerance = 0.15;

/// What the theory says about growth in a numeric variable.
enum class Fit { tight, upper_bound, none };

struct Theory {
    double exponent = 0;
    bool upper_bound = false;
    /// For an upper bound: its own slope at the far end. There m + n grows nearly as n does, and n is within it.
    double final_slope = -HUGE_VAL;
    /// For an upper bound: the exponent of the cells computed, if those stayed under the bound at every point.
    double explained = -HUGE_VAL;
};

/// One of "agrees", "below the bound", "disagrees" and "too noisy".
std::string_view verdict(const Estimate& exponent, const Theory& theory);

/// Rows of fits.csv: the exponent of each measure that has a theory, in each varied number, for each curve.
/// A variable that `fit_of` does not list is tight.
Rows fit_exponents(const MeasuredSweep& sweep, const std::map<std::string, Fit>& fit_of);

/// Rows of models.csv: seconds per query = a·N·q·l + b·N·log2(k) + c, for each kernel of each experiment's searches.
Rows fit_search_models(std::span<const MeasuredSweep> sweeps);

}  // namespace sketchwarp::results
