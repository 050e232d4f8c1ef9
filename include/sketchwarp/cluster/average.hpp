// The typical shape of many series, by DTW barycentre averaging (DBA; Petitjean, Ketterlin and Gançarski, 2011).
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sketchwarp/dataset.hpp"
#include "sketchwarp/options.hpp"
#include "sketchwarp/progress.hpp"

namespace sketchwarp {

enum class AverageStart {
    /// The series with the least sum of distances from the others.
    medoid,
    /// The mean of each point, once all series are stretched to one length.
    mean,
};

/// Throws UsageError for an unknown name.
AverageStart parse_average_start(std::string_view name);

/// Among more series than this, the start is the medoid of a fixed sample of this size.
inline constexpr std::size_t most_medoid_candidates = 500;

struct AverageOptions {
    AverageStart start = AverageStart::medoid;
    /// If given, the centre starts as this series instead.
    std::optional<Series> given_start{};
    /// The start is stretched to it. By default it is the start's own, and for `mean` the series' mean length.
    std::optional<std::size_t> length{};
    std::size_t rounds = 100;
    /// None, or how much each series counts. One of weight 0 is left out.
    std::span<const double> series_weights{};
};

struct Average {
    /// One series of the data's kind, with their label if they share one. A sketch's stroke starts where most of the
    /// members start one.
    Dataset centre;
    /// The indices of the series that it is of.
    std::vector<std::size_t> members{};
    /// The weighted sum of the distances from the series to the centre.
    double cost = 0;
    /// How many rounds moved the centre. If they are fewer than were allowed, it has come to rest.
    std::size_t rounds = 0;
};

/// A round aligns each series with the centre, and moves each point of the centre to the mean of the points aligned
/// with it. That lowers DTW under the squared cost and no other distance, so here the cost is squared for sketches too,
/// and options that ask for more than a window and the channels' weights throw UsageError.
///
/// A round takes O(Nmn) time, in memory linear in the data. Every instruction set and thread count gives the same bits.
/// Throws Error if there are no series, if a value is beyond 1e100, or if the window leaves a series no path.
Average average(const Dataset& data, const AverageOptions& how = {}, const Options& options = {},
                const Progress& progress = {});

/// An average for each class, in the order of `find_classes`. Throws Error if a series has no label, and UsageError if
/// the weights of a class are all 0.
std::vector<Average> average_classes(const Dataset& data, const AverageOptions& how = {}, const Options& options = {},
                                     const Progress& progress = {});

/// The options with the cost that averages have. Throws UsageError if they ask for what an average cannot do.
Options options_for_averages(Options options);

}  // namespace sketchwarp
