#pragma once

#include "harness/kind.hpp"
#include "sketchwarp/options.hpp"

namespace sketchwarp::harness {

/// The narrowest whole percentage with the fewest leave-one-out errors among the point's references, at its k.
/// `references` are those after the features. Points that differ only in their kernel share one choice.
/// Records `learned_window`, and in the first repetition `learning_seconds`.
Window learn_window(const Point& point, const Dataset& references, const Options& options, Measurement& measurement);

}  // namespace sketchwarp::harness
