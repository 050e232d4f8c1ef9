// Pictures of sketches and other series. A sketch is drawn as it was, and another series against time.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include "plots/drawings/scene.hpp"
#include "sketchwarp/dtw.hpp"
#include "sketchwarp/search.hpp"

namespace sketchwarp::plots {

/// Gives the reference with this index, as a data set of one series. It is asked only for those that are shown.
using FetchReference = std::function<Dataset(std::size_t index)>;

/// One query, which the caption calls `number`, and its nearest neighbours, 63 at most.
Scene neighbours_scene(const FetchReference& references, const Dataset& queries, const SearchResult& result,
                       std::size_t query, std::size_t number);

/// A row for each of the first 100 queries that have a label other than the predicted one, with up to 7 neighbours.
Scene mistakes_scene(const FetchReference& references, const Dataset& queries, const SearchResult& result,
                     std::span<const std::string> predicted);

/// The first series of each data set with their matched points joined, beside the matrix of point costs and the path.
Scene alignment_scene(const Dataset& a, const Dataset& b, std::span<const PathStep> path, const Options& options);

}  // namespace sketchwarp::plots
