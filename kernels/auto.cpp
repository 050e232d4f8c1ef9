// Every choice behind `auto`. The limits here are where two kernels were measured to cross.
#include "kernels/auto.hpp"

#include <atomic>
#include <mutex>
#include <numeric>

#include "elastic/engines/pruned_row.hpp"
#include "elastic/engines/stepped.hpp"
#include "elastic/engines/strips.hpp"
#include "elastic/rule.hpp"
#include "kernels/filters/codebook.hpp"
#include "kernels/pairwise.hpp"
#include "kernels/registry.hpp"

namespace sketchwarp {
namespace {

/// Whether `simd` will run in 16-bit lanes, going by the first few references. A wrong guess only costs time.
bool looks_narrow(const Dataset& references, const KernelOptions& options) {
    if (options.cost != Cost::mean_abs || !options.distance().is_plain_dtw()) return false;
    std::vector<std::size_t> first(std::min<std::size_t>(references.size(), 16));
    std::iota(first.begin(), first.end(), 0);
    return Codebook(references.select(first)).holds_integers();
}

/// For a job that wants every distance. With one reference in each lane, a few long ones would leave most lanes idle.
const Kernel& kernel_for_all_distances(const Dataset& references) {
    return references.size() < 8 && references.points() >= 64 * references.size() ? simd_pair_kernel() : simd_kernel();
}

/// An index that is built when it is first wanted, by whichever thread comes first.
class LazyIndex {
public:
    explicit LazyIndex(const Kernel& kernel) : kernel_(kernel) {}

    const KernelIndex& get(const Dataset& references, const KernelOptions& options) {
        std::call_once(built_, [&] {
            index_ = kernel_.prepare(references, options);
            bytes_ = index_->bytes();
        });
        return *index_;
    }

    std::size_t bytes() const { return bytes_; }

private:
    const Kernel& kernel_;
    std::once_flag built_;
    std::unique_ptr<KernelIndex> index_;
    std::atomic<std::size_t> bytes_ = 0;
};

/// `simd-pruned` is nearly always the faster, but `simd` wins when k is so large that little can be dropped.
/// The one that suits the expected k is built at once, and the other only if a search comes with a k that needs it.
class AutoIndex final : public KernelIndex {
public:
    AutoIndex(const Dataset& references, const KernelOptions& options)
        : references_(references), options_(options), is_narrow_(looks_narrow(references, options)) {
        index_for(options.expected_k);
    }

    void search(std::span<const Series> queries, std::span<NeighbourQueue> queues, Share share,
                Work& work) const override {
        index_for(queues.front().capacity()).search(queries, queues, share, work);
    }

    std::size_t bytes() const override { return filtered_.bytes() + plain_.bytes(); }

private:
    const KernelIndex& index_for(std::size_t k) const {
        return (filters_pay(k) ? filtered_ : plain_).get(references_, options_);
    }

    bool filters_pay(std::size_t k) const {
        const std::size_t count = references_.size();
        if (!is_narrow_) return count > 2 * k || count < 8;
        // Boxes of a few points in many dimensions are too loose to repay their cost.
        if (references_.dimensions() >= 8 && references_.points() < 32 * count) return false;
        // Among a few references, `simd` leaves lanes idle or pads them all to the longest.
        return count >= 400 + 40 * k || (count <= 128 && k < 16);
    }

    const Dataset& references_;
    KernelOptions options_;
    bool is_narrow_;
    mutable LazyIndex filtered_{simd_pruned_kernel()};
    mutable LazyIndex plain_{simd_kernel()};
};

std::unique_ptr<KernelIndex> prepare_auto(const Dataset& references, const KernelOptions& options) {
    if (has_long_steps(options.steps)) return prepare_engine<Stepped>(references, options, options.steps, true);
    if (options.isa == Isa::scalar) return pruned_kernel().prepare(references, options);
    if (options.window.slope() > 0) return simd_pair_kernel().prepare(references, options);
    if (traits_of(options.measure).total == Total::soft)
        return kernel_for_all_distances(references).prepare(references, options);
    return std::make_unique<AutoIndex>(references, options);
}

/// Whether strips beat scalar code, for all the lanes that they waste at their slanted ends.
bool strips_pay(const Band& band) { return std::min(band.m, band.n) >= 12 && band.below + band.above >= 12; }

}  // namespace

const Kernel& auto_kernel() {
    static constexpr Kernel kernel{.name = "auto",
                                   .summary = "The fastest kernel for the job",
                                   .time = at_most_product_of_lengths,
                                   .space = at_most_sum_of_lengths,
                                   .vectorised = true,
                                   .prepare = prepare_auto,
                                   .any_measure = true,
                                   .any_region = true,
                                   .any_steps = true};
    return kernel;
}

const Kernel& auto_kernel_for_matrix(const Dataset& columns, const KernelOptions& options) {
    return options.distance().may_lack_path() ? auto_kernel() : kernel_for_all_distances(columns);
}

double auto_pair_sum(const Pair& pair, const KernelOptions& options, const Progress& progress) {
    const Distance distance = options.distance();
    const Recurrence recurrence = Recurrence::of(distance, pair.a.dimensions);
    const Readout readout(distance, pair.a.dimensions);
    Work work;
    if (has_long_steps(options.steps)) return readout.by(Stepped(recurrence, options.steps, true), pair, work);
    if (options.isa == Isa::scalar || !strips_pay(pair.band)) return readout.by(PrunedRow(recurrence), pair, work);
    return readout.by(Strips(recurrence, options.isa), pair, work, progress);
}

}  // namespace sketchwarp
