// The adapters that make a kernel of a function on one pair at a time.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "elastic/engines/memory.hpp"
#include "elastic/pair.hpp"
#include "elastic/point_cost.hpp"
#include "elastic/readout.hpp"
#include "kernels/complexity.hpp"
#include "sketchwarp/kernel.hpp"

namespace sketchwarp {

/// Visits the references in input order. Each thread gets an engine of its own, for its scratch memory, from
/// `make_engine(recurrence)`. `engine.distance(pair, work)` returns the distance, or if that is above the cutoff any
/// value above the cutoff. It counts its cells, and the stage where the pair ended.
template <class MakeEngine>
class PairwiseIndex final : public KernelIndex {
public:
    PairwiseIndex(const Dataset& references, const KernelOptions& options, MakeEngine make_engine)
        : references_(references),
          window_(options.window),
          recurrence_(Recurrence::of(options.distance(), references.dimensions())),
          readout_(options.distance(), references.dimensions()),
          make_engine_(make_engine) {}

    void search(std::span<const Series> queries, std::span<NeighbourQueue> queues, Share share,
                Work& work) const override {
        auto engine = make_engine_(recurrence_);
        for (std::size_t q = 0; q < queries.size(); ++q) {
            const std::size_t m = queries[q].length();
            for (std::size_t r = share.index; r < references_.size(); r += share.count) {
                const Pair pair{queries[q], references_[r], Band::of(window_, m, references_.length(r)),
                                queues[q].cutoff()};
                queues[q].offer({readout_.by(engine, pair, work), r});
            }
        }
    }

    std::size_t bytes() const override { return 0; }

private:
    const Dataset& references_;
    Window window_;
    Recurrence recurrence_;
    Readout readout_;
    MakeEngine make_engine_;
};

/// `Kernel::prepare` for an engine that is constructed from a Recurrence and then the further arguments.
template <class Engine, class... Arguments>
std::unique_ptr<KernelIndex> prepare_engine(const Dataset& references, const KernelOptions& options,
                                            Arguments... arguments) {
    const auto make = [=](const Recurrence& recurrence) { return Engine(recurrence, arguments...); };
    return std::make_unique<PairwiseIndex<decltype(make)>>(references, options, make);
}

/// Makes an engine of a function object for DTW alone, which is called as `dtw(pair, point_cost, work)`.
template <class Function>
class DtwEngine {
public:
    explicit DtwEngine(const Recurrence& recurrence) : cost_(recurrence.cost) {}

    double distance(const Pair& pair, Work& work) {
        return with_point_cost(cost_, pair.a.dimensions, [&](auto cost) -> double { return dtw_(pair, cost, work); });
    }

private:
    Cost cost_;
    Function dtw_{};
};

/// `Kernel::prepare` for such a function object.
template <class Function>
std::unique_ptr<KernelIndex> prepare_pairwise(const Dataset& references, const KernelOptions& options) {
    return prepare_engine<DtwEngine<Function>>(references, options);
}

}  // namespace sketchwarp
