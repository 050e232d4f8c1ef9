// Every cell, with one reference in each lane. DTW between small integers under mean-abs runs in 16 bits, where it is
// exact unless a sum saturates; such a pair is computed again in doubles, as all other pairs are.
#include <optional>

#include "elastic/engines/lanes.hpp"
#include "kernels/complexity.hpp"
#include "kernels/filters/codebook.hpp"
#include "kernels/filters/routines.hpp"
#include "kernels/registry.hpp"

namespace sketchwarp {
namespace {

using Code = std::uint16_t;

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
    SimdIndex(const Dataset& references, const KernelOptions& options)
        : references_(references), options_(options), order_(sorted_by_length(references, 0, references.size())) {
        if (!options.distance().is_plain_dtw() || options.cost != Cost::mean_abs) return;
        if (codebook_.emplace(references).holds_integers()) pack();
    }

    void search(std::span<const Series> queries, std::span<NeighbourQueue> queues, Share share,
                Work& work) const override {
        scan(queries, share, ToQueues{queues}, work);
    }

    void all_distances(std::span<const Series> queries, std::span<double> distances, Work& work) const override {
        scan(queries, {}, ToMatrix{distances, references_.size()}, work);
    }

    std::size_t bytes() const override { return bytes_of(order_) + (packed_ ? packed_->bytes() : 0); }

private:
    void pack() {
        std::vector<std::uint32_t> lengths;
        for (const std::size_t index : order_) lengths.push_back(references_.length(index));
        std::vector<Code> codes(lengths.back() * references_.dimensions());
        const auto write = [&, shift = codebook_->integer_shift()](std::size_t position, Code* values,
                                                                   std::size_t stride) {
            const Series reference = references_[order_[position]];
            codebook_->encode_references(reference.values, codes.data());
            for (std::size_t at = 0; at < reference.values.size(); ++at) values[at * stride] = codes[at] >> shift;
        };
        packed_.emplace(std::move(lengths), lanes_of<Code>(options_.isa), std::vector<Code>(references_.dimensions()),
                        write);
    }

    /// A query that fits the 16-bit lanes.
    struct NarrowQuery {
        std::size_t index;
        std::vector<Word<Code>> words;
        /// The references whose lanes saturated and could still matter.
        std::vector<std::size_t> saturated;
    };

    void scan(std::span<const Series> queries, Share share, auto sink, Work& work) const {
        std::vector<NarrowQuery> narrow;
        std::vector<std::size_t> wide;
        std::vector<Code> offsets;
        for (std::size_t q = 0; q < queries.size(); ++q) {
            offsets.resize(packed_ ? queries[q].values.size() : 0);
            if (packed_ && codebook_->encode_offsets(queries[q], offsets.data())) {
                narrow.push_back({q, std::vector<Word<Code>>(offsets.size()), {}});
                std::ranges::transform(offsets, narrow.back().words.begin(), to_word<Code>);
            } else {
                wide.push_back(q);
            }
        }

        DoubleLanes doubles(references_, options_);
        if (!narrow.empty()) scan_narrow(narrow, share, sink, work);
        for (const NarrowQuery& query : narrow)
            scan_wide(doubles, query.saturated, {}, queries, {&query.index, 1}, sink, work);
        if (!wide.empty()) scan_wide(doubles, order_, share, queries, wide, sink, work);
        note_bytes(work, doubles.bytes());
    }

    /// Each block meets all the queries while it is in cache.
    void scan_narrow(std::span<NarrowQuery> queries, Share share, auto sink, Work& work) const {
        LaneSweeper<Code> sweeper(routines_for<FilterRoutines>(options_.isa)->sweep_codes, options_,
                                  references_.dimensions());
        for (std::size_t b = share.index; b < packed_->size(); b += share.count) {
            const Block<Code>& block = (*packed_)[b];
            const std::size_t* const indices = &order_[b * sweeper.lanes()];
            for (NarrowQuery& query : queries) {
                const auto threshold = static_cast<Code>(std::min<double>(sink.cutoff(query.index), unreachable<Code>));
                sweeper.set_query(query.words.data(), query.words.size() / references_.dimensions());
                for (const auto [lane, value] : sweeper.sweep(block, threshold, Pruning::none, work)) {
                    if (value == unreachable<Code>)
                        query.saturated.push_back(indices[lane]);
                    else
                        sink.put(query.index, indices[lane], value);
                }
                work.completed += block.used_lanes;
            }
        }
        for (const NarrowQuery& query : queries) {
            work.completed -= query.saturated.size();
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

    const Dataset& references_;
    KernelOptions options_;
    std::vector<std::size_t> order_;
    std::optional<Codebook> codebook_;
    std::optional<PackedBlocks<Code>> packed_;
};

std::unique_ptr<KernelIndex> prepare_simd(const Dataset& references, const KernelOptions& options) {
    if (options.isa == Isa::scalar) return rolling_row_kernel().prepare(references, options);
    return std::make_unique<SimdIndex>(references, options);
}

}  // namespace

const Kernel& simd_kernel() {
    static constexpr Kernel kernel{.name = "simd",
                                   .summary = "Every cell, one reference in each lane, in 16 bits where the data allow",
                                   .time = product_of_lengths,
                                   .space = at_most_sum_of_lengths,
                                   .vectorised = true,
                                   .prepare = prepare_simd,
                                   .any_measure = true};
    return kernel;
}

}  // namespace sketchwarp
