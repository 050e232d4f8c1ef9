// The references and queries that a point of a search asks for.
#pragma once

#include <vector>

#include "harness/kind.hpp"
#include "sketchwarp/read.hpp"

namespace sketchwarp::harness {

/// From `workload` to `features`.
std::vector<Key> workload_keys();

/// Finds the point's files, and fills in its workload, sizes and dimensions. Throws Error if they do not fit together.
void settle_workload(Point& point, Context& context);

/// The values that decide what `load_workload` returns, with the features: a key for `Context::remember`.
Names workload_identity(const Point& point);

/// Generated or read, then subsampled and resampled. The features are not yet applied.
const DatasetPair& load_workload(const Point& point, Context& context);

}  // namespace sketchwarp::harness
