// What a point leaves to leave-one-out: its window, its measure's parameters, or both.
#pragma once

#include <optional>
#include <string>

#include "harness/kind.hpp"
#include "sketchwarp/options.hpp"

namespace sketchwarp::harness {

/// "msm" for "msm:learned", and nothing for a measure that is not to be learned.
std::optional<std::string> measure_to_learn(std::string_view text);

/// Puts into the options what `tune` chooses among the point's references, at its k: the window among the whole
/// percentages, and the measure among its candidates. `references` are those after the features. Points that differ
/// only in their kernel share one choice. Records `learned_window` or `learned_measure`, and in the first repetition
/// `learning_seconds`. Does nothing if the point leaves nothing to be learned.
void learn(const Point& point, const Dataset& references, Options& options, Measurement& measurement);

}  // namespace sketchwarp::harness
