// The pruned search for DTW. A filter computes a cheap value that cannot exceed the distance, and drops the reference
// if even that is above the cutoff. Every reference meets the box filter, its survivors the code filter, and theirs
// exact DTW. A filter only ever drops, so the answers are those of exact DTW on all the references.
#include "elastic/path_sum.hpp"
#include "kernels/complexity.hpp"
#include "kernels/filters/box_filter.hpp"
#include "kernels/filters/ordered_index.hpp"
#include "kernels/filters/refiner.hpp"
#include "kernels/registry.hpp"

namespace sketchwarp {
namespace {

/// The boxes of about this many sketches fit a core's second-level cache.
constexpr std::size_t largest_chunk = 10240;

/// `T` is the lane of the box filter.
template <class T>
class PrunedIndex final : public KernelIndex {
public:
    PrunedIndex(const Dataset& references, const KernelOptions& options, Codebook codebook, std::size_t box_width)
        : references_(references), options_(options), codebook_(std::move(codebook)), box_width_(box_width) {
        const std::size_t count = (references.size() + largest_chunk - 1) / largest_chunk;
        for (std::size_t c = 0; c < count; ++c) {
            Chunk chunk(references, references.size() * c / count, references.size() * (c + 1) / count, codebook_);
            PackedBlocks<T> boxes = pack_boxes<T>(chunk, references.dimensions(), box_width, lanes_of<T>(options.isa));
            parts_.push_back({std::move(chunk), std::move(boxes)});
        }
    }

    void search(std::span<const Series> queries, std::span<NeighbourQueue> queues, Share share,
                Work& work) const override {
        Searcher searcher{*this,
                          work,
                          {codebook_, options_, references_.dimensions(), box_width_},
                          {references_, codebook_, options_, work},
                          ScalarRule(Recurrence::of(options_.distance(), references_.dimensions()))};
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
        ScalarRule rule;
        /// This share's blocks of the current part.
        std::vector<std::size_t> blocks{};
        std::vector<Candidate> pilots{};
        std::vector<Candidate> candidates{};

        void search(const Part& part, Series query, NeighbourQueue& queue) {
            boxes.set_query(query);
            const std::span all(blocks);
            candidates.clear();
            if (queue.size() == queue.capacity()) {
                refiner.start(query, part.chunk, queue, infinity);
                filter(part, all, candidates);
                return refiner.settle(candidates);
            }

            // With no cutoff yet, a pilot search among the references nearest to the query in length finds one.
            const std::span pilot = choose_pilot(part, query, queue.capacity());
            refiner.start(query, part.chunk, queue, ceiling(part, pilot, query, queue.capacity()));
            pilots.clear();
            filter(part, pilot, pilots);
            const std::span left_by_pilot = refiner.settle_promising(pilots);
            if (pilot.size() == all.size()) return refiner.settle(left_by_pilot);

            filter(part, {all.begin(), pilot.begin()}, candidates);
            candidates.insert(candidates.end(), left_by_pilot.begin(), left_by_pilot.end());
            filter(part, {pilot.end(), all.end()}, candidates);
            refiner.settle(refiner.settle_promising(candidates));
        }

        /// The blocks nearest to the query in length, which are the likeliest to hold near references.
        std::span<std::size_t> choose_pilot(const Part& part, Series query, std::size_t k) {
            constexpr std::size_t fewest_references = 1024;
            const std::size_t count = std::min(std::max(fewest_references, 8 * k) / boxes.lanes(), blocks.size());
            const auto first_length = [&](std::size_t b) { return part.chunk.lengths()[b * boxes.lanes()]; };
            const std::size_t centre =
                std::ranges::lower_bound(blocks, query.length(), {}, first_length) - blocks.begin();
            return std::span(blocks).subspan(std::min(centre - std::min(centre, count / 2), blocks.size() - count),
                                             count);
        }

        /// A first cutoff. No distance exceeds the cost of its straight path, so the k-th least distance is at most the
        /// k-th least of a few such costs.
        double ceiling(const Part& part, std::span<const std::size_t> pilot, Series query, std::size_t k) {
            std::vector<double> costs;
            const std::size_t wanted = k + pilot.size() * boxes.lanes() / 256;
            for (const std::size_t b : pilot) {
                for (std::size_t lane = 0; lane < part.boxes[b].used_lanes && costs.size() < wanted; ++lane) {
                    const Series reference = index.references_[part.chunk.index(b * boxes.lanes() + lane)];
                    costs.push_back(straight_path_sum(query, reference, rule));
                }
            }
            if (costs.size() < k) return infinity;
            std::ranges::nth_element(costs, costs.begin() + (k - 1));
            return costs[k - 1];
        }

        void filter(const Part& part, std::span<const std::size_t> chosen, std::vector<Candidate>& survivors) {
            boxes.set_cutoff(refiner.cutoff());
            for (const std::size_t b : chosen)
                boxes.filter(part.chunk, part.boxes[b], b * boxes.lanes(), survivors, work);
        }
    };

    const Dataset& references_;
    KernelOptions options_;
    Codebook codebook_;
    std::size_t box_width_;
    std::vector<Part> parts_;
};

std::unique_ptr<KernelIndex> prepare_simd_pruned(const Dataset& references, const KernelOptions& options) {
    if (options.isa == Isa::scalar) return pruned_kernel().prepare(references, options);
    Codebook codebook(references);
    if (!codebook.is_usable()) return simd_kernel().prepare(references, options);
    if (!options.distance().is_plain_dtw()) return prepare_ordered(references, options, std::move(codebook));

    const std::size_t mean_length = references.points() / references.size();
    const std::size_t width = box_width(references);
    // Rounding loses up to one unit in each term of a sum, and a lane of 8 bits has only 255 to lose.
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
                                   .prepare = prepare_simd_pruned,
                                   .any_measure = true};
    return kernel;
}

}  // namespace sketchwarp
