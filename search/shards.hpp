// A search whose references are spread over several processes, called ranks, or are all in one.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "sketchwarp/data/shard.hpp"
#include "sketchwarp/labels.hpp"
#include "sketchwarp/search.hpp"

namespace sketchwarp {

/// How the ranks reach each other.
class Transport {
public:
    virtual ~Transport() = default;

    /// This process's rank, and how many there are.
    virtual Shard shard() const = 0;

    /// Messages from one rank arrive in the order in which it sent them.
    virtual void send_to_first(std::span<const std::byte> message) const = 0;
    virtual std::vector<std::byte> receive_from(std::size_t rank) const = 0;
};

/// Neighbours with their labels, which outlast the shards that they came from.
struct Findings {
    /// Its indices count within the whole input.
    SearchResult result{};
    /// The classes of all the references; `of` has the class of each of `result.neighbours`.
    Classes classes{};
    std::size_t references = 0;
    /// Tells the states of a saved index apart, as the ranks must all have opened the same.
    std::size_t edition = 0;

    const std::string& label(std::size_t query, std::size_t rank) const {
        return classes.names[classes.of[query * result.k + rank]];
    }

    /// The result with each neighbour numbered by its place, so that it can vote with `classes`.
    SearchResult voters() const;
};

struct ShardedSearch {
    /// This rank's shard of them, which may hold fewer than k, or none.
    const Dataset& references;
    /// The same in every rank, as is all that follows.
    const Dataset& queries;
    Options options;
    std::size_t k = 1;
    /// What an error calls the first query.
    std::size_t first_query = 0;
};

/// Every rank calls it. The first gets what a single process would find, and the others get nothing.
std::optional<Findings> search_shards(const ShardedSearch& job, const Transport& transport,
                                      const Progress& progress = {});

/// Its second half, for ranks that have each searched their shard in their own way, and left the sums undivided.
std::optional<Findings> merge_shards(Findings own, const ShardedSearch& job, const Transport& transport);

}  // namespace sketchwarp
