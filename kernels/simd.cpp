// Every cell, with one reference in each lane. DTW between small integers under mean-abs runs in 16 bits, where it is
// exact unless a sum saturates; such a pair is computed again in doubles, as all other pairs are.
#include <optional>

#include "kernels/complexity.hpp"
#include "kernels/filters/integer_blocks.hpp"
#include "kernels/registry.hpp"
#include "kernels/vector_kernels.hpp"

namespace sketchwarp {
namespace {

/// Where distances go: into the queues, which also say which are wanted.
struct ToQueues {
    std::span<NeighbourQueue> queues;

    double cutoff(std::size_t query) const { return queues[query].cutoff(); }
    void put(std::size_t query, std::size_t reference, double distance) const {
        queues[query].offer({distance, reference});
    }
};

struct ToMatrix {
    std::span<double> distances;
    std::size_t columns;

    static double cutoff(std::size_t /*query*/) { return infinity; }
    void put(std::size_t query, std::size_t reference, double distance) const {
        distances[query * columns + reference] = distance;
    }
};

class SimdIndex final : public KernelIndex {
public:
    SimdIndex(const References& references, const KernelOptions& options)
        : references_(references), options_(options), order_(sorted_by_length(references, 0, references.size())) {
        if (options.distance().is_plain_dtw() && options.cost == Cost::mean_abs) {
            if (Codebook codebook(references, options.isa); codebook.holds_integers())
                integers_.emplace(references, order_, std::move(codebook), options);
        }
        lanes_ = integers_ ? lanes_of<Lane>(options.isa) : lanes_of<double>(options.isa);
        last_block_ = (order_.size() - 1) / lanes_ * lanes_;
        for (const std::size_t index : std::span(order_).subspan(last_block_)) last_points_ += references.length(index);
    }

    void search(std::span<const Series> queries, std::span<NeighbourQueue> queues, Share share,
                Work& work) const override {
        scan(queries, share, ToQueues{queues}, work);
    }

    void all_distances(std::span<const Series> queries, std::span<double> distances, Work& work) const override {
        scan(queries, {}, ToMatrix{distances, references_.size()}, work);
    }

    std::size_t best_tile() const override { return is_badly_padded() ? large_tile : KernelIndex::best_tile(); }

    std::size_t bytes() const override { return bytes_of(order_) + (integers_ ? integers_->bytes() : 0); }

private:
    using Lane = IntegerBlocks::Lane;

    /// Every lane of the last block pays for the longest reference.
    std::size_t padded_last_points() const { return lanes_ * references_.length(order_.back()); }

    /// As when the references are few and unequal, or one is far longer than the others.
    bool is_badly_padded() const { return 4 * (padded_last_points() - last_points_) > references_.points(); }

    /// Whether the last block is better computed the other way round, with the queries in the lanes.
    bool turning_pays(std::span<const Series> queries) const {
        if (!is_badly_padded() || queries.size() < 2) return false;
        std::vector<std::size_t> lengths(queries.size());
        std::ranges::transform(queries, lengths.begin(), &Series::length);
        std::ranges::sort(lengths);
        double points = 0;
        double padded = 0;
        for (std::size_t q = 0; q < lengths.size(); ++q) {
            points += lengths[q];
            if ((q + 1) % lanes_ == 0 || q + 1 == lengths.size()) padded += lanes_ * lengths[q];
        }
        return 1.25 * padded * last_points_ < points * padded_last_points();
    }

    void scan(std::span<const Series> queries, Share share, auto sink, Work& work) const {
        const bool turns = turning_pays(queries);
        scan_first(turns ? last_block_ : order_.size(), queries, share, sink, work);
        if (!turns || share.index > 0) return;

        const Dataset turned = dataset_of(queries);
        const SimdIndex index(turned, options_);
        std::vector<double> distances(queries.size());
        std::vector<double> storage;
        for (const std::size_t r : std::span(order_).subspan(last_block_)) {
            const Series reference = references_.at(r, storage);
            index.scan_first(queries.size(), {&reference, 1}, {}, ToMatrix{distances, queries.size()}, work);
            for (std::size_t q = 0; q < queries.size(); ++q) sink.put(q, r, distances[q]);
        }
    }

    /// A query that fits the 16-bit lanes.
    struct NarrowQuery {
        std::size_t index;
        std::vector<Word<Lane>> words;
        /// The references that are left for the doubles.
        std::vector<std::size_t> left_over;
    };

    /// Takes the references up to a position, which is the end of a block.
    void scan_first(std::size_t count, std::span<const Series> queries, Share share, auto sink, Work& work) const {
        std::vector<NarrowQuery> narrow;
        std::vector<std::size_t> wide;
        for (std::size_t q = 0; q < queries.size(); ++q) {
            // One that is so much longer than the references is all but sure to saturate.
            const bool may_fit = integers_ && queries[q].length() < references_.length(order_.back()) + 8192;
            if (auto words = may_fit ? integers_->encode(queries[q]) : std::vector<Word<Lane>>(); !words.empty())
                narrow.push_back({q, std::move(words), {}});
            else
                wide.push_back(q);
        }

        DoubleLanes doubles(references_, options_);
        if (!narrow.empty()) scan_narrow(count, queries, narrow, share, sink, work);
        for (const NarrowQuery& query : narrow)
            scan_wide(doubles, query.left_over, {}, queries, {&query.index, 1}, sink, work);
        if (!wide.empty()) scan_wide(doubles, std::span(order_).first(count), share, queries, wide, sink, work);
        note_bytes(work, doubles.bytes());
    }

    /// Each block meets all the queries while it is in cache.
    void scan_narrow(std::size_t count, std::span<const Series> queries, std::span<NarrowQuery> narrow, Share share,
                     auto sink, Work& work) const {
        LaneSweeper<Lane> sweeper = integers_->make_sweeper();
        const std::span misfits = integers_->misfits();
        for (std::size_t first = share.index * lanes_; first < count; first += share.count * lanes_) {
            const Block<Lane>& block = integers_->blocks()[first / lanes_];
            std::uint64_t is_misfit = 0;
            for (auto at = std::ranges::lower_bound(misfits, first); at != misfits.end() && *at < first + lanes_;
                 ++at) {
                is_misfit |= std::uint64_t{1} << (*at - first);
                for (NarrowQuery& query : narrow) query.left_over.push_back(order_[*at]);
            }
            for (NarrowQuery& query : narrow) {
                const auto threshold = static_cast<Lane>(std::min<double>(sink.cutoff(query.index), unreachable<Lane>));
                sweeper.set_query(query.words.data(), queries[query.index].length());
                for (const auto [lane, value] : sweeper.sweep(block, threshold, Pruning::none, work)) {
                    if ((is_misfit >> lane & 1) != 0) continue;
                    if (value == unreachable<Lane>)
                        query.left_over.push_back(order_[first + lane]);
                    else
                        sink.put(query.index, order_[first + lane], value);
                }
                work.completed += block.used_lanes;
            }
        }
        for (const NarrowQuery& query : narrow) {
            work.completed -= query.left_over.size();
            note_bytes(work, sweeper.bytes() + bytes_of(query.words));
        }
    }

    /// Each batch of references is copied into the lanes once, for all the chosen queries.
    static void scan_wide(DoubleLanes& doubles, std::span<const std::size_t> indices, Share share,
                          std::span<const Series> queries, std::span<const std::size_t> chosen, auto sink, Work& work) {
        const std::size_t lanes = doubles.lanes();
        for (std::size_t first = share.index * lanes; first < indices.size(); first += share.count * lanes) {
            const auto batch = indices.subspan(first, std::min(lanes, indices.size() - first));
            doubles.load(batch);
            for (const std::size_t q : chosen) {
                for (const auto [lane, value] : doubles.sweep(queries[q], sink.cutoff(q), Pruning::none, work)) {
                    sink.put(q, batch[lane], value);
                }
                work.completed += batch.size();
            }
        }
    }

    References references_;
    KernelOptions options_;
    std::vector<std::size_t> order_;
    std::optional<IntegerBlocks> integers_;
    std::size_t lanes_ = 0;
    /// Its first position, and the points of its references.
    std::size_t last_block_ = 0;
    std::size_t last_points_ = 0;
};

}  // namespace

std::unique_ptr<KernelIndex> prepare_simd(const References& references, const KernelOptions& options) {
    return std::make_unique<SimdIndex>(references, options);
}

const Kernel& simd_kernel() {
    static constexpr Kernel kernel{.name = "simd",
                                   .summary = "Every cell, one reference in each lane, in 16 bits where the data allow",
                                   .time = product_of_lengths,
                                   .space = at_most_sum_of_lengths,
                                   .vectorised = true,
                                   .prepare = vector_or_scalar<prepare_simd, rolling_row_kernel>,
                                   .any_measure = true};
    return kernel;
}

}  // namespace sketchwarp
