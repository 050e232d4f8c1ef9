// From neighbours to a class.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sketchwarp/data/shard.hpp"
#include "sketchwarp/labels.hpp"
#include "sketchwarp/search.hpp"

namespace sketchwarp {

enum class Vote {
    majority,  ///< Each neighbour counts once.
    weighted,  ///< Each counts 1 / distance. If any is at distance 0, those alone count.
};

/// One of majority and weighted.
std::string_view name_of(Vote vote);

/// Throws UsageError for an unknown name.
Vote parse_vote(std::string_view name);

/// Throws an Error that names a reference without a label, by its index in the input that the shard was taken from.
void require_labels(const Dataset& references, Shard shard = {});

/// The classes of a set of references. Throws Error if one of them has no label.
Classes classes_of_references(const Dataset& references);

/// Each class's share of the vote, in the order of `classes.names`; they sum to 1. There is at least one neighbour,
/// the nearest comes first, and `classes` are those of the references. Take the neighbours from
/// `SearchResult::sums_of`.
std::vector<double> vote_shares(std::span<const Neighbour> neighbours, const Classes& classes,
                                Vote vote = Vote::majority);

/// The positions of the classes that have a share, the largest first. A tie goes to the lowest label.
std::vector<std::size_t> ranked_classes(std::span<const double> shares);

/// The position in `classes.names` of the class that ranks first.
std::size_t winner(std::span<const Neighbour> neighbours, const Classes& classes, Vote vote = Vote::majority);

/// The label that the k nearest neighbours give each query. Throws UsageError unless 1 <= k <= result.k.
std::vector<std::string> predict(const SearchResult& result, std::size_t k, const Classes& classes,
                                 Vote vote = Vote::majority);

struct ErrorCount {
    std::size_t errors = 0;
    /// The queries that have a label; the others can be neither right nor wrong.
    std::size_t total = 0;
};

ErrorCount count_errors(std::span<const std::string> truth, std::span<const std::string> predicted);

}  // namespace sketchwarp
