#pragma once

#include "elastic/path_sum.hpp"
#include "kernels/filters/box_filter.hpp"
#include "kernels/filters/refiner.hpp"

namespace sketchwarp {

/// Searches with the box filter, a query at a time. One thread's state.
template <class T>
class BoxSearch {
public:
    BoxSearch(const References& references, const Codebook& codebook, const KernelOptions& options)
        : references_(references),
          filter_(codebook, options, references.dimensions(), box_width(references)),
          rule_(Recurrence::of(options.distance(), references.dimensions())) {}

    std::size_t bytes() const { return filter_.bytes(); }

    void search(const ChunkVisit& visit, const PackedBlocks<T>& boxes, Series query, NeighbourQueue& queue) {
        Refiner& refiner = visit.refiner;
        const auto filter = [&](std::span<const std::size_t> blocks, std::vector<Candidate>& survivors) {
            filter_.set_cutoff(refiner.cutoff());
            for (const std::size_t b : blocks)
                filter_.filter(visit.chunk, boxes[b], b * filter_.lanes(), survivors, visit.work);
        };
        filter_.set_query(query, visit.chunk.is_exact());
        candidates_.clear();
        if (queue.cutoff() < infinity) {
            refiner.start(query, visit.chunk, queue, infinity);
            filter(visit.blocks, candidates_);
            return refiner.settle(candidates_);
        }

        // With no cutoff yet, a pilot search among the references nearest to the query in length finds one.
        const std::span pilot = choose_pilot(visit, query, queue.capacity());
        refiner.start(query, visit.chunk, queue, ceiling(visit.chunk, boxes, pilot, query, queue.capacity()));
        pilots_.clear();
        filter(pilot, pilots_);
        const std::span left_by_pilot = refiner.settle_promising(pilots_);
        if (pilot.size() == visit.blocks.size()) return refiner.settle(left_by_pilot);

        filter({visit.blocks.begin(), pilot.begin()}, candidates_);
        candidates_.insert(candidates_.end(), left_by_pilot.begin(), left_by_pilot.end());
        filter({pilot.end(), visit.blocks.end()}, candidates_);
        refiner.settle(refiner.settle_promising(candidates_));
    }

private:
    /// The blocks nearest to the query in length, which are the likeliest to hold near references.
    std::span<const std::size_t> choose_pilot(const ChunkVisit& visit, Series query, std::size_t k) const {
        constexpr std::size_t fewest_references = 1024;
        const std::span blocks = visit.blocks;
        const std::size_t count = std::min(std::max(fewest_references, 8 * k) / filter_.lanes(), blocks.size());
        const auto first_length = [&](std::size_t b) { return visit.chunk.lengths()[b * filter_.lanes()]; };
        const std::size_t centre = std::ranges::lower_bound(blocks, query.length(), {}, first_length) - blocks.begin();
        return blocks.subspan(std::min(centre - std::min(centre, count / 2), blocks.size() - count), count);
    }

    /// A first cutoff. No distance exceeds the cost of its straight path, so the k-th least distance is at most the
    /// k-th least of a few such costs.
    double ceiling(const Chunk& chunk, const PackedBlocks<T>& boxes, std::span<const std::size_t> pilot, Series query,
                   std::size_t k) {
        std::vector<double> costs;
        const std::size_t wanted = k + 1 + pilot.size() * filter_.lanes() / 256;
        for (const std::size_t b : pilot) {
            for (std::size_t lane = 0; lane < boxes[b].used_lanes && costs.size() < wanted; ++lane) {
                const Series reference = references_.at(chunk.index(b * filter_.lanes() + lane), storage_);
                costs.push_back(straight_path_sum(query, reference, rule_));
            }
        }
        if (costs.size() < k) return infinity;
        std::ranges::nth_element(costs, costs.begin() + (k - 1));
        return costs[k - 1];
    }

    const References& references_;
    BoxFilter<T> filter_;
    ScalarRule rule_;
    std::vector<Candidate> pilots_;
    std::vector<Candidate> candidates_;
    std::vector<double> storage_;
};

}  // namespace sketchwarp
