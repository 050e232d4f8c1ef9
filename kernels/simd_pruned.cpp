// The pruned search for DTW. A filter computes a cheap value that cannot exceed the distance, and drops the reference
// if even that is above the cutoff. Every reference meets the grid filter or the box filter, its survivors the code
// filter, and theirs exact DTW. A filter only ever drops, so the answers are those of exact DTW on all the references.
#include "kernels/complexity.hpp"
#include "kernels/filters/box_search.hpp"
#include "kernels/filters/grid_search.hpp"
#include "kernels/filters/ordered_index.hpp"
#include "kernels/registry.hpp"
#include "kernels/vector_kernels.hpp"

namespace sketchwarp {
namespace {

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
