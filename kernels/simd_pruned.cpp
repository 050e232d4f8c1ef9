// The pruned search for DTW. A filter computes a cheap value that cannot exceed the distance, and drops the reference
// if even that is above the cutoff. Every reference meets the grid filter or the box filter, its survivors the code
// filter, and theirs exact DTW. A filter only ever drops, so the answers are those of exact DTW on all the references.
#include "elastic/path_sum.hpp"
#include "kernels/complexity.hpp"
#include "kernels/filters/box_filter.hpp"
#include "kernels/filters/grid_filter.hpp"
#include "kernels/filters/ordered_index.hpp"
#include "kernels/filters/refiner.hpp"
#include "kernels/registry.hpp"
#include "kernels/vector_kernels.hpp"

namespace sketchwarp {
namespace {

/// What a search needs of one chunk.
struct Visit {
    const Chunk& chunk;
    /// This share's blocks, in order.
    std::span<const std::size_t> blocks;
    Refiner& refiner;
    Work& work;
};

/// Searches with the box filter, a query at a time. One thread's state.
template <class T>
class BoxSearch {
public:
    BoxSearch(const References& references, const Codebook& codebook, const KernelOptions& options)
        : references_(references),
          filter_(codebook, options, references.dimensions(), box_width(references)),
          rule_(Recurrence::of(options.distance(), references.dimensions())) {}

    std::size_t bytes() const { return filter_.bytes(); }

    void search(const Visit& visit, const PackedBlocks<T>& boxes, Series query, NeighbourQueue& queue) {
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
    std::span<const std::size_t> choose_pilot(const Visit& visit, Series query, std::size_t k) const {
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

/// Searches with the grid filter, for all the queries together. One thread's state.
class GridSearch {
public:
    GridSearch(std::span<const Series> queries, const Codebook& codebook, Isa isa)
        : queries_(queries), sorted_(dataset_of(queries), 0, queries.size(), codebook), filter_(codebook, isa) {}

    std::size_t bytes() const { return sorted_.bytes() + filter_.bytes(); }

    void search(const Visit& visit, std::span<NeighbourQueue> queues) {
        const std::size_t idle = (visit.blocks.back() + 1) * filter_.lanes();
        const std::size_t references =
            visit.blocks.size() * filter_.lanes() - (idle - std::min(idle, visit.chunk.size()));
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

/// `T` is the lane of the box filter.
template <class T>
class PrunedIndex final : public KernelIndex {
public:
    PrunedIndex(const References& references, const KernelOptions& options, Codebook codebook)
        : references_(references), options_(options), codebook_(std::move(codebook)) {
        const std::size_t count = (references.size() + best_chunk_size - 1) / best_chunk_size;
        for (std::size_t c = 0; c < count; ++c) {
            Chunk chunk(references, references.size() * c / count, references.size() * (c + 1) / count, codebook_);
            PackedBlocks<T> boxes = pack_boxes<T>(chunk, references.dimensions(), box_width(references), options.isa);
            parts_.push_back({std::move(chunk), std::move(boxes)});
        }
        // A block of grids has the lanes of a block of boxes.
        suits_grids_ = sizeof(T) == 1 && GridFilter::suits(parts_[0].chunk, references.dimensions(), options);
    }

    void search(std::span<const Series> queries, std::span<NeighbourQueue> queues, Share share,
                Work& work) const override {
        Refiner refiner(references_, codebook_, options_, work);
        if (suits_grids_ && queries.size() >= GridFilter::fewest_queries) {
            GridSearch grids(queries, codebook_, options_.isa);
            for_each_part(share, [&](const Part& part, std::span<const std::size_t> blocks) {
                grids.search({part.chunk, blocks, refiner, work}, queues);
            });
            return note_bytes(work, grids.bytes() + refiner.bytes());
        }
        BoxSearch<T> boxes(references_, codebook_, options_);
        for_each_part(share, [&](const Part& part, std::span<const std::size_t> blocks) {
            for (std::size_t q = 0; q < queries.size(); ++q)
                boxes.search({part.chunk, blocks, refiner, work}, part.boxes, queries[q], queues[q]);
        });
        note_bytes(work, boxes.bytes() + refiner.bytes());
    }

    std::size_t best_tile() const override { return suits_grids_ ? large_tile : KernelIndex::best_tile(); }

    std::size_t bytes() const override {
        std::size_t total = 0;
        for (const Part& part : parts_) total += part.chunk.bytes() + part.boxes.bytes();
        return total;
    }

private:
    struct Part {
        Chunk chunk;
        PackedBlocks<T> boxes;
    };

    /// A share is some whole parts if there are enough to deal out evenly, and otherwise some blocks of each part.
    void for_each_part(Share share, auto visit) const {
        const bool deals_parts = parts_.size() >= 4 * share.count;
        const Share of_parts = deals_parts ? share : Share{};
        const Share of_blocks = deals_parts ? Share{} : share;
        std::vector<std::size_t> blocks;
        for (std::size_t p = of_parts.index; p < parts_.size(); p += of_parts.count) {
            blocks.clear();
            for (std::size_t b = of_blocks.index; b < parts_[p].boxes.size(); b += of_blocks.count) blocks.push_back(b);
            if (!blocks.empty()) visit(parts_[p], blocks);
        }
    }

    References references_;
    KernelOptions options_;
    Codebook codebook_;
    bool suits_grids_ = false;
    std::vector<Part> parts_;
};

}  // namespace

std::unique_ptr<KernelIndex> prepare_simd_pruned(const References& references, const KernelOptions& options) {
    Codebook codebook(references, options.isa);
    if (!codebook.is_usable()) return prepare_simd(references, options);
    if (!options.distance().is_plain_dtw()) return prepare_ordered(references, options, std::move(codebook));

    // Rounding loses up to one unit in each term of a sum, and a lane of 8 bits has only 255 to lose.
    constexpr std::size_t most_narrow_terms = 128;
    const std::size_t terms = box_count(references.mean_length(), box_width(references)) * references.dimensions();
    if (options.cost != Cost::squared && terms <= most_narrow_terms)
        return std::make_unique<PrunedIndex<std::uint8_t>>(references, options, std::move(codebook));
    return std::make_unique<PrunedIndex<std::uint16_t>>(references, options, std::move(codebook));
}

const Kernel& simd_pruned_kernel() {
    static constexpr Kernel kernel{.name = "simd-pruned",
                                   .summary = "Filters in 8-bit and 16-bit lanes, then confirms the survivors",
                                   .time = at_most_product_of_lengths,
                                   .space = at_most_sum_of_lengths,
                                   .vectorised = true,
                                   .prepare = vector_or_scalar<prepare_simd_pruned, pruned_kernel>,
                                   .any_measure = true};
    return kernel;
}

}  // namespace sketchwarp
