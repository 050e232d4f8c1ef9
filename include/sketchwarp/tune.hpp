// The choice of measure, window and k by leave-one-out: each reference is classified by all the others.
#pragma once

#include <cstddef>
#include <vector>

#include "sketchwarp/vote.hpp"

namespace sketchwarp {

/// 0%, 1%, and so on to 100%.
std::vector<Window> whole_percent_windows();

/// What to try. Repeats are tried once.
struct Grid {
    std::vector<Window> windows = whole_percent_windows();
    std::vector<std::size_t> ks{1};
    Vote vote = Vote::majority;
    /// By default that of the options. `ElasticMeasure::candidates` gives the parameters that are worth trying.
    std::vector<ElasticMeasure> measures{};
};

struct Trial {
    Window window;
    std::size_t k = 0;
    /// A reference with no path to any other counts as one.
    std::size_t errors = 0;
    ElasticMeasure measure{};
};

struct Tuning {
    /// The measures in the order given. Within each, the bands from the narrowest to the widest and then the
    /// parallelograms likewise, and within each of those from the least k.
    std::vector<Trial> trials;
    /// The first of those with the fewest errors.
    Trial best;
};

/// Gives what a separate search for each measure and window would, in memory linear in the data. `options.window` is
/// not used, and without `options.cost` each measure has its own. Throws UsageError unless each k is from 1 to N - 1,
/// and the bands are nested: for series of several lengths, that means all radii or all percentages. Throws Error if a
/// reference has no label, or if the distance to one of its k nearest overflows a double.
Tuning tune(const Dataset& references, const Grid& grid = {}, const Options& options = {},
            const Progress& progress = {});

}  // namespace sketchwarp
