// A search whose references are spread over a cluster, which may be of one process.
#pragma once

#include <optional>

#include "cli/cluster.hpp"
#include "cli/feature_options.hpp"
#include "cli/pictures.hpp"
#include "sketchwarp/labels.hpp"
#include "sketchwarp/search.hpp"

namespace sketchwarp::cli {

/// Neighbours with their labels, which outlast the shares that they came from.
struct Findings {
    /// Its indices count within the whole input.
    SearchResult result;
    /// The classes of all the references; `of` has the class of each of `result.neighbours`.
    Classes classes;
    std::size_t references = 0;

    const std::string& label(std::size_t query, std::size_t rank) const {
        return classes.names[classes.of[query * result.k + rank]];
    }

    /// The result with each neighbour numbered by its place, so that it can vote with `classes`.
    SearchResult voters() const;
};

/// Every rank calls it with its own share of the references. The first gets what a single process would find, and the
/// others get nothing.
std::optional<Findings> search_shards(const Cluster& cluster, const Operands& operands, std::size_t k);

/// Throws UsageError if pictures are wanted of references that this process does not hold.
void require_drawable(const Cluster& cluster, const Pictures& pictures);

}  // namespace sketchwarp::cli
