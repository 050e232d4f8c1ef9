#pragma once

#include <cstddef>

#include "sketchwarp/options.hpp"

namespace sketchwarp {

/// A distance as the engines take it, less its region: plain data that names a rule and a point cost.
struct Recurrence {
    /// A position in `Rules`.
    std::size_t rule = 0;
    /// Those that are costs are undivided: with mean-abs in 3 dimensions, a penalty of 1 is 3 here.
    double parameters[ElasticMeasure::most_parameters] = {};
    Cost cost = Cost::squared;
    std::size_t dimensions = 1;

    static Recurrence of(const Distance& distance, std::size_t dimensions);
};

}  // namespace sketchwarp
