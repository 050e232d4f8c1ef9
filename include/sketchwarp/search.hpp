// Exact k-nearest-neighbour search by DTW or another elastic measure.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "sketchwarp/dataset.hpp"
#include "sketchwarp/kernel.hpp"
#include "sketchwarp/options.hpp"
#include "sketchwarp/progress.hpp"

namespace sketchwarp {

/// DTW's: mean-abs for sketches, squared for other series.
Cost default_cost(const Dataset& data);

struct SearchResult {
    std::size_t k = 0;
    /// k for each query in turn, nearest first.
    std::vector<Neighbour> neighbours;
    Work work;
    /// The neighbours' distances as they were before mean-abs divided them. Empty if nothing was divided.
    std::vector<double> sums{};

    std::span<const Neighbour> of(std::size_t query) const { return std::span(neighbours).subspan(query * k, k); }

    /// The same neighbours with undivided distances. Rank and vote on these: dividing rounds, which can make or break
    /// a tie.
    std::vector<Neighbour> sums_of(std::size_t query) const;
};

/// Divides the sums of `Index::search_sums` as the distance asks. Throws an Error that names the query and the
/// reference if a sum overflowed; it numbers the queries from `first_query`.
void sums_to_distances(SearchResult& result, const Distance& distance, std::size_t dimensions,
                       std::size_t first_query = 0);

/// References prepared once and searched many times, from any number of threads.
/// Every kernel, instruction set and thread count gives the same result, bit for bit.
class Index {
public:
    /// The references must outlive the index. Throws Error if there are none, and UsageError for bad options.
    explicit Index(const Dataset& references, const Options& options = {});
    /// With a kernel of the caller's own in place of `options.kernel`.
    Index(const Dataset& references, const Options& options, const Kernel& kernel);
    explicit Index(Dataset&&, const Options& = {}) = delete;

    /// Throws UsageError unless 1 <= k <= N, and Error if the dimensions differ from the references' or the distance
    /// to a neighbour overflows a double.
    SearchResult search(const Dataset& queries, std::size_t k, const Progress& progress = {}) const;
    std::vector<Neighbour> search(Series query, std::size_t k) const;

    /// The same, but for merging with other searches: mean-abs is left undivided, since dividing can round two
    /// different sums to a tie, and an overflow is not yet an error. `sums_to_distances` finishes the result.
    SearchResult search_sums(const Dataset& queries, std::size_t k, const Progress& progress = {}) const;

    const Dataset& references() const { return *references_; }
    const KernelOptions& options() const { return options_; }
    /// The memory that the index holds beside the references.
    std::size_t bytes() const { return prepared_->bytes(); }

private:
    SearchResult search_sums(std::span<const Series> queries, std::size_t k, const Progress& progress) const;

    const Dataset* references_;
    KernelOptions options_;
    std::size_t threads_;
    std::unique_ptr<const KernelIndex> prepared_;
};

}  // namespace sketchwarp
