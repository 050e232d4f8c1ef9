#pragma once

#include "cluster/members.hpp"

namespace sketchwarp::clustering {

/// For each member, its nearest centre, and the first of equals. `before` is empty, or the answer for similar centres,
/// which only saves time. Throws Error if a member has no path to any centre.
std::vector<Neighbour> assign(const Members& members, const Dataset& centres, std::span<const Neighbour> before,
                              const Progress& progress);

/// The same after a centre of this index is added to those that gave `nearest`, which is infinite where there are none.
/// It may stay so. The distances are not divided, so the cost must be squared.
std::vector<Neighbour> assign_with(const Members& members, const Dataset& centre, std::size_t index,
                                   std::vector<Neighbour> nearest, const Progress& progress);

}  // namespace sketchwarp::clustering
