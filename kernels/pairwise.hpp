// The adapter that makes a kernel of a function on one pair at a time.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "kernels/band.hpp"
#include "kernels/point_cost.hpp"
#include "sketchwarp/kernel.hpp"

namespace sketchwarp {

inline constexpr Complexity product_of_lengths{"O(mn)", [](double m, double n) { return m * n; }};
inline constexpr Complexity at_most_product_of_lengths{"O(mn)", product_of_lengths.growth, true};
inline constexpr Complexity shorter_length{"O(min(m,n))", [](double m, double n) { return std::min(m, n); }};
inline constexpr Complexity at_most_sum_of_lengths{"O(m+n)", [](double m, double n) { return m + n; }, true};

/// One comparison.
struct Pair {
    Series a;
    Series b;
    Band band;
    /// A distance above it may be reported as infinity.
    double cutoff = infinity;

    /// The same comparison with `b` the shorter. The distance keeps its bits, as each path keeps its order of sums.
    Pair longer_first() const { return band.m >= band.n ? *this : Pair{b, a, band.transposed(), cutoff}; }
};

/// Records that a thread holds these buffers.
template <class... Buffers>
void note_memory(Work& work, const Buffers&... buffers) {
    work.bytes = std::max<std::uint64_t>(work.bytes, ((buffers.size() * sizeof(buffers[0])) + ...));
}

/// Visits the references in input order. `Measure` holds one thread's scratch memory, and
/// `measure(pair, point_cost, work)` returns the distance; it counts its cells and the stage where the pair ended.
template <class Measure>
class PairwiseIndex final : public KernelIndex {
public:
    PairwiseIndex(const Dataset& references, const KernelOptions& options)
        : references_(references), options_(options) {}

    void search(std::span<const Series> queries, std::span<NeighbourQueue> queues, Share share,
                Work& work) const override {
        with_point_cost(options_.cost, references_.dimensions(), [&](auto cost) {
            Measure measure;
            for (std::size_t q = 0; q < queries.size(); ++q) {
                for (std::size_t r = share.index; r < references_.size(); r += share.count) {
                    const Band band = Band::of(options_.window, queries[q].length(), references_.length(r));
                    const Pair pair{queries[q], references_[r], band, queues[q].cutoff()};
                    queues[q].offer({measure(pair, cost, work), r});
                }
            }
        });
    }

    std::size_t bytes() const override { return 0; }

private:
    const Dataset& references_;
    KernelOptions options_;
};

/// For `Kernel::prepare`.
template <class Measure>
std::unique_ptr<KernelIndex> prepare_pairwise(const Dataset& references, const KernelOptions& options) {
    return std::make_unique<PairwiseIndex<Measure>>(references, options);
}

}  // namespace sketchwarp
