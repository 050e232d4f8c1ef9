#pragma once

#include <atomic>
#include <mutex>

#include "sketchwarp/store/saved_index.hpp"
#include "store/chunk.hpp"

namespace sketchwarp::store {

/// Searches one shard of a saved index. Threads may share it.
class Searcher {
public:
    /// Throws as `Index` does for settings that make no sense for these series.
    Searcher(std::shared_ptr<const saved::Snapshot> index, IndexSettings settings, Shard shard = {});

    const std::shared_ptr<const saved::Snapshot>& index() const { return index_; }
    const IndexSettings& settings() const { return settings_; }
    Distance distance() const { return options_.distance(); }

    /// As `Index::search_sums`, of the queries' features. The result's k is less if the shard has fewer series.
    SearchResult search_sums(const Dataset& queries, std::size_t k, const Progress& progress) const;
    /// As `SavedIndex::search`, if the shard is the whole index.
    SearchResult search(const Dataset& queries, std::size_t k, const Progress& progress = {}) const;

private:
    /// With `keep`, it may save a chunk that was slow to prepare for the next search.
    std::shared_ptr<const PreparedChunk> prepared(std::size_t chunk, std::size_t k, bool keep) const;

    std::shared_ptr<const saved::Snapshot> index_;
    IndexSettings settings_;
    Dataset model_;
    bool are_stored_;
    KernelOptions options_;
    std::size_t threads_;
    std::vector<Slices> chunks_;

    mutable std::atomic<bool> has_searched_ = false;
    mutable std::mutex kept_mutex_;
    mutable std::vector<std::shared_ptr<const PreparedChunk>> kept_;
    mutable std::size_t kept_bytes_ = 0;
};

/// Throws UsageError unless the options suit series like those of `model`, which have had their features applied.
void require_fit(const Options& options, const Dataset& model);

}  // namespace sketchwarp::store
