// The adapter that makes a kernel of a function on one pair at a time.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "kernels/band.hpp"
#include "kernels/complexity.hpp"
#include "kernels/point_cost.hpp"
#include "sketchwarp/kernel.hpp"

namespace sketchwarp {

/// One comparison.
struct Pair {
    Series a;
    Series b;
    Band band;
    /// A distance above it may be reported as infinity.
    double cutoff = infinity;

    /// The same comparison in the other order. The distance keeps its bits, as each path keeps its order of sums.
    Pair transposed() const { return {b, a, band.transposed(), cutoff}; }
    Pair longer_first() const { return band.m >= band.n ? *this : transposed(); }
};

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
            Measure measure = make_measure();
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
    Measure make_measure() const {
        if constexpr (requires { Measure::for_options(options_); })
            return Measure::for_options(options_);
        else
            return Measure();
    }

    const Dataset& references_;
    KernelOptions options_;
};

/// For `Kernel::prepare`.
template <class Measure>
std::unique_ptr<KernelIndex> prepare_pairwise(const Dataset& references, const KernelOptions& options) {
    return std::make_unique<PairwiseIndex<Measure>>(references, options);
}

}  // namespace sketchwarp
