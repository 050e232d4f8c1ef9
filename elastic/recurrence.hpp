#pragma once

#include <cstddef>

#include "sketchwarp/options.hpp"

namespace sketchwarp {

/// Whether some of the steps span several cells, which no rule can say.
inline bool has_long_steps(Steps steps) { return steps != Steps::symmetric1 && steps != Steps::symmetric2; }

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
