// The pruned search: a box filter over every reference, then a 16-bit filter and exact DTW over what is left.
#include <cmath>

#include "kernels/filters/box_filter.hpp"
#include "kernels/filters/refiner.hpp"
#include "kernels/registry.hpp"

namespace sketchwarp {
namespace {

/// About as many sketches as have their boxes fit a core's second-level cache.
constexpr std::size_t largest_chunk = 12288;

/// `T` is the lane of the box filter.
template <class T>
class PrunedIndex final : public KernelIndex {
public:
    PrunedIndex(const Dataset& references, const KernelOptions& options, Codebook codebook, std::size_t box_width)
        : references_(references),
          options_(options),
          routines_(*routines_for<DtwRoutines>(options.isa)),
          codebook_(std::move(codebook)),
          box_width_(box_width) {
        const std::size_t count = (references.size() + largest_chunk - 1) / largest_chunk;
        for (std::size_t c = 0; c < count; ++c) {
            Chunk chunk(references, references.size() * c / count, references.size() * (c + 1) / count, codebook_);
            PackedBlocks<T> boxes = pack_boxes<T>(chunk, references.dimensions(), box_width, lanes_of<T>(routines_));
            parts_.push_back({std::move(chunk), std::move(boxes)});
        }
    }

    void search(std::span<const Series> queries, std::span<NeighbourQueue> queues, Share share,
                Work& work) const override {
        Searcher searcher{*this,
                          work,
                          {routines_, codebook_, options_, references_.dimensions(), box_width_},
                          {routines_, references_, codebook_, options_, work},
                          {},
                          {}};
        for (const Part& part : parts_) {
            searcher.blocks.clear();
            for (std::size_t b = share.index; b < part.boxes.size(); b += share.count) searcher.blocks.push_back(b);
            if (searcher.blocks.empty()) continue;
            for (std::size_t q = 0; q < queries.size(); ++q) searcher.search(part, queries[q], queues[q]);
        }
        note_bytes(work, searcher.boxes.bytes() + searcher.refiner.bytes());
    }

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

    /// One thread's state.
    struct Searcher {
        const PrunedIndex& index;
        Work& work;
        BoxFilter<T> boxes;
        Refiner refiner;
        /// This share's blocks of the current part.
        std::vector<std::size_t> blocks;
        std::vector<Candidate> candidates;

        void search(const Part& part, Series query, NeighbourQueue& queue) {
            boxes.set_query(query);
            if (queue.size() == queue.capacity()) {
                refiner.start(query, part.chunk, queue, infinity);
                return search_blocks(part, blocks, {});
            }
            // With no cutoff yet, take one from the references nearest to the query in length.
            const std::size_t count = pilot_blocks(queue.capacity());
            const auto last_length = [&](std::size_t b) {
                return part.chunk.lengths()[b * boxes.lanes() + part.boxes[b].used_lanes - 1];
            };
            const std::size_t centre =
                std::ranges::lower_bound(blocks, query.length(), {}, last_length) - blocks.begin();
            const std::size_t first = std::min(centre - std::min(centre, count / 2), blocks.size() - count);
            const std::span all(blocks);
            refiner.start(query, part.chunk, queue, ceiling(part, all.subspan(first, count), query, queue.capacity()));
            search_blocks(part, all.subspan(first, count), {});
            if (count < all.size()) search_blocks(part, all.first(first), all.subspan(first + count));
        }

        std::size_t pilot_blocks(std::size_t k) const {
            constexpr std::size_t fewest_references = 1024;
            return std::min(std::max(fewest_references, 8 * k) / boxes.lanes(), blocks.size());
        }

        /// The k-th least cost of a few straight paths, which the k-th distance cannot exceed.
        double ceiling(const Part& part, std::span<const std::size_t> pilot, Series query, std::size_t k) const {
            std::vector<double> costs;
            const std::size_t wanted = k + pilot.size() * boxes.lanes() / 256;
            for (const std::size_t b : pilot) {
                for (std::size_t lane = 0; lane < part.boxes[b].used_lanes && costs.size() < wanted; ++lane) {
                    const Series reference = index.references_[part.chunk.index(b * boxes.lanes() + lane)];
                    costs.push_back(straight_path_cost(query, reference, index.options_.cost));
                }
            }
            if (costs.size() < k) return infinity;
            std::ranges::nth_element(costs, costs.begin() + (k - 1));
            return costs[k - 1];
        }

        void search_blocks(const Part& part, std::span<const std::size_t> shorter,
                           std::span<const std::size_t> longer) {
            boxes.set_cutoff(refiner.cutoff());
            candidates.clear();
            for (const auto range : {shorter, longer}) {
                for (const std::size_t b : range)
                    boxes.filter(part.chunk, part.boxes[b], b * boxes.lanes(), candidates, work);
            }
            refiner.refine(candidates);
        }
    };

    const Dataset& references_;
    KernelOptions options_;
    const DtwRoutines& routines_;
    Codebook codebook_;
    std::size_t box_width_;
    std::vector<Part> parts_;
};

/// Wider boxes cost less and drop less; the balance moves with the root of the length. Very short series are so cheap
/// that handling a survivor would cost more than boxes save.
std::size_t box_width(std::size_t length, std::size_t dimensions) {
    if (length < 4 || length * dimensions <= 32) return 1;
    return std::max<std::size_t>(std::lround(std::sqrt(length) / 3), 2);
}

std::unique_ptr<KernelIndex> prepare(const Dataset& references, const KernelOptions& options) {
    if (options.isa == Isa::scalar) return pruned_kernel().prepare(references, options);
    Codebook codebook(references);
    if (!codebook.is_usable()) return simd_kernel().prepare(references, options);

    const std::size_t mean_length = references.points() / references.size();
    const std::size_t width = box_width(mean_length, references.dimensions());
    // Rounding loses up to a unit a term, and a lane of 8 bits has only 255 to lose.
    constexpr std::size_t most_narrow_terms = 128;
    if (options.cost != Cost::squared && box_count(mean_length, width) * references.dimensions() <= most_narrow_terms) {
        return std::make_unique<PrunedIndex<std::uint8_t>>(references, options, std::move(codebook), width);
    }
    return std::make_unique<PrunedIndex<std::uint16_t>>(references, options, std::move(codebook), width);
}

}  // namespace

const Kernel& simd_pruned_kernel() {
    static constexpr Kernel kernel{.name = "simd-pruned",
                                   .summary = "Filters in 8-bit and 16-bit lanes, then confirms the survivors",
                                   .time = at_most_product_of_lengths,
                                   .space = at_most_sum_of_lengths,
                                   .vectorised = true,
                                   .prepare = prepare};
    return kernel;
}

}  // namespace sketchwarp
