// What the kinds `search` and `bounds` share: a workload, and the distance on it.
#pragma once

#include <vector>

#include "harness/kind.hpp"
#include "sketchwarp/options.hpp"
#include "sketchwarp/read.hpp"

namespace sketchwarp::harness {

/// From `workload` to `k`.
std::vector<Key> search_point_keys();

/// Throws Error if the point's sizes do not fit its data or each other, or if its distance means nothing.
void settle_search(Point& point, Context& context);

/// The point's distance. What is still to be learned has a stand-in, and the cost may be left open.
Options options_of(const Point& point);

struct SearchedData {
    /// With the features applied, and in the order that was asked for. It is valid until the next point.
    const DatasetPair& data;
    /// With the cost filled in, and what was to be learned chosen.
    Options options;
    /// Equal for points with the same answers: a key for `Context::remember`.
    Names key;
};

/// Records the time of the features, and of learning.
SearchedData searched_data(const Point& point, Measurement& measurement);

/// The length of the longest series.
std::size_t longest_in(const Dataset& data);

}  // namespace sketchwarp::harness
