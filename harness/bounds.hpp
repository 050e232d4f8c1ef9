// Lower bounds for every pair of a workload, taken out of the searches that use them.
#pragma once

#include <functional>
#include <span>

#include "harness/kind.hpp"
#include "harness/plugins/plugin.hpp"

namespace sketchwarp::harness {

/// Writes a row of bounds for each query, in the units of the distance. What it was made from must outlive it.
using FillBounds = std::function<void()>;

Names own_bound_names();

/// The distances only set the range of the box filter's integer lanes, as the cutoff does in a search.
FillBounds own_bounds(std::string_view name, const DatasetPair& data, const Options& options,
                      std::span<const double> distances, std::span<double> bounds);

/// Throws UsageError if the plug-in's traits rule the data or the distance out.
FillBounds plugin_bounds(const Plugin& plugin, const DatasetPair& data, const Options& options,
                         std::span<double> bounds);

}  // namespace sketchwarp::harness
