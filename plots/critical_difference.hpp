#pragma once

#include "plots/figure.hpp"
#include "plots/result_types.hpp"
#include "results/ranks.hpp"

namespace sketchwarp::plots {

/// Demšar's diagram: an axis of mean ranks with the best on the right, a line from each rank to its method's name, and
/// a bar across each clique. There is a name for each method of the ranking, and at least two.
Diagram critical_difference_diagram(const results::Ranking& ranking, const Names& methods);

}  // namespace sketchwarp::plots
