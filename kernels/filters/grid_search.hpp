#pragma once

#include "kernels/filters/grid_filter.hpp"
#include "kernels/filters/refiner.hpp"

namespace sketchwarp {

/// Searches with the grid filter, for all the queries together. One thread's state.
class GridSearch {
public:
    GridSearch(std::span<const Series> queries, const Codebook& codebook, Isa isa)
        : queries_(queries), sorted_(dataset_of(queries), 0, queries.size(), codebook), filter_(codebook, isa) {}

    std::size_t bytes() const { return sorted_.bytes() + filter_.bytes(); }

    void search(const ChunkVisit& visit, std::span<NeighbourQueue> queues) {
        const std::size_t end = (visit.blocks.back() + 1) * filter_.lanes();
        const std::size_t idle_lanes = end - std::min(end, visit.chunk.size());
        const std::size_t references = visit.blocks.size() * filter_.lanes() - idle_lanes;
        for (std::size_t first = 0; first < sorted_.size(); first += GridFilter::most_queries) {
            const std::size_t count = std::min(GridFilter::most_queries, sorted_.size() - first);
            filter_.bound(sorted_, first, count, visit.chunk, visit.blocks, visit.work);
            for (std::size_t q = 0; q < count; ++q) {
                const std::size_t index = sorted_.index(first + q);
                visit.refiner.start(queries_[index], visit.chunk, queues[index], infinity);
                visit.work.dropped_by_filter += references - settle(q, queues[index].capacity(), visit.refiner);
            }
        }
    }

private:
    /// Takes the references in rounds, the least bounds first, as each round lowers the cutoff for the next. Returns
    /// how many it took.
    std::size_t settle(std::size_t query, std::size_t k, Refiner& refiner) {
        std::size_t taken = 0;
        std::size_t wanted = 64 + 4 * k;
        for (unsigned low = 0; low <= filter_.level_of(refiner.cutoff()); wanted *= 16) {
            const std::uint16_t high =
                std::max<std::uint16_t>(filter_.level_with(query, wanted, filter_.level_of(refiner.cutoff())), low);
            filter_.select(query, low, high, candidates_);
            taken += candidates_.size();
            refiner.settle(refiner.cutoff() < infinity ? candidates_ : refiner.settle_promising(candidates_));
            low = high + 1;
        }
        return taken;
    }

    std::span<const Series> queries_;
    Chunk sorted_;
    GridFilter filter_;
    std::vector<Candidate> candidates_;
};

}  // namespace sketchwarp
