#pragma once

#include <cstddef>
#include <vector>

#include "sketchwarp/read.hpp"
#include "sketchwarp/search.hpp"

namespace sketchwarp::harness {

/// Checks searches of one workload against the naive kernel: all of a small search, and a sample of a large one.
class Oracle {
public:
    /// Searches a sample of the references for a sample of the queries. The options give the distance.
    Oracle(const DatasetPair& data, const Options& options, std::size_t k);

    /// Of the same data. Throws Error unless each sampled query has, bit for bit, the neighbours that the naive kernel
    /// finds among those that it was given and those of the sample.
    void check(const DatasetPair& data, const SearchResult& result) const;

    /// The pairs of a query and a reference that a check covers.
    std::size_t pairs() const { return pairs_; }

private:
    struct Answer {
        std::size_t query;
        /// With undivided sums.
        std::vector<Neighbour> nearest;
    };

    std::vector<Neighbour> search(const DatasetPair& data, std::size_t query, const std::vector<std::size_t>& among,
                                  std::size_t k) const;

    Options options_;
    std::vector<Answer> answers_;
    std::size_t pairs_ = 0;
};

}  // namespace sketchwarp::harness
