// Every choice behind `auto`. The limits here are where two kernels were measured to cross.
#include "kernels/auto.hpp"

#include <atomic>
#include <mutex>

#include "elastic/engines/pruned_row.hpp"
#include "elastic/engines/stepped.hpp"
#include "elastic/engines/strips.hpp"
#include "elastic/rule.hpp"
#include "kernels/byte_series.hpp"
#include "kernels/filters/codebook.hpp"
#include "kernels/pairwise.hpp"
#include "kernels/registry.hpp"
#include "kernels/vector_kernels.hpp"

namespace sketchwarp {
namespace {

/// Whether `simd` will run in 16-bit lanes, going by a few references. A wrong guess only costs time.
bool looks_narrow(const References& references, const KernelOptions& options) {
    if (options.cost != Cost::mean_abs || !options.distance().is_plain_dtw()) return false;
    return Codebook(references, options.isa, 32).holds_integers();
}

/// For a job that wants every distance. With one reference in each lane, a few long ones would leave most lanes idle.
const Kernel& kernel_for_all_distances(const Dataset& references) {
    return references.size() < 8 && references.points() >= 64 * references.size() ? simd_pair_kernel() : simd_kernel();
}

/// An index that is built when it is first wanted, by whichever thread comes first.
class LazyIndex {
public:
    explicit LazyIndex(PrepareInLanes prepare) : prepare_(prepare) {}

    const KernelIndex& get(const References& references, const KernelOptions& options) {
        std::call_once(built_, [&] {
            index_ = prepare_(references, options);
            bytes_ = index_->bytes();
        });
        return *index_;
    }

    std::size_t bytes() const { return bytes_; }

private:
    PrepareInLanes prepare_;
    std::once_flag built_;
    std::unique_ptr<KernelIndex> index_;
    std::atomic<std::size_t> bytes_ = 0;
};

/// `simd-pruned` is nearly always the faster, but `simd` wins when k is so large that little can be dropped.
/// The one that suits the expected k is built at once, and the other only if a search needs it.
class AutoIndex final : public KernelIndex {
public:
    AutoIndex(const References& references, const KernelOptions& options)
        : references_(references), options_(options), is_narrow_(looks_narrow(references, options)) {
        index(filters_pay(options.expected_k, 1));
    }

    void search(std::span<const Series> queries, std::span<NeighbourQueue> queues, Share share,
                Work& work) const override {
        const bool filters = filters_pay(queues.front().capacity(), queries.size());
        // Among many ties or under a wild value the filters drop nothing. A few queries in a row show that.
        constexpr std::size_t trials = 3;
        const bool tries = filters && queries.size() >= 4 * trials && references_.size() >= 2 * few_references;
        std::size_t tried = 0;
        bool are_idle = tries;
        for (; are_idle && tried < trials; ++tried) {
            Work trial;
            index(true).search(queries.subspan(tried, 1), queues.subspan(tried, 1), share, trial);
            are_idle = was_in_vain(trial, queries[tried].length());
            work += trial;
        }
        index(filters && !are_idle).search(queries.subspan(tried), queues.subspan(tried), share, work);
    }

    std::size_t best_tile() const override {
        return is_narrow_ && references_.size() <= few_references
                   ? large_tile
                   : index(filters_pay(options_.expected_k, 1)).best_tile();
    }

    std::size_t bytes() const override { return filtered_.bytes() + plain_.bytes(); }

private:
    static constexpr std::size_t few_references = 128;

    const KernelIndex& index(bool filters) const { return (filters ? filtered_ : plain_).get(references_, options_); }

    /// Whether nearly every reference went on to the exact rule, and either most came through it or more cells were
    /// computed than they have.
    bool was_in_vain(const Work& work, std::size_t m) const {
        const std::uint64_t exact = work.completed + work.abandoned;
        const std::uint64_t cells = Band::of(options_.window, m, references_.mean_length()).cells();
        return exact > 3 * work.dropped_by_filter &&
               (work.completed > work.abandoned || work.cells > (exact + work.dropped_by_filter) * cells);
    }

    bool filters_pay(std::size_t k, std::size_t queries) const {
        const std::size_t count = references_.size();
        if (!is_narrow_) return count > 2 * k || count < 8;
        // Boxes of a few points in many dimensions are too loose to repay their cost.
        if (references_.dimensions() >= 8 && references_.points() < 32 * count) return false;
        // Among a few references, `simd` leaves lanes idle or pads them all to the longest, unless there are
        // queries enough to fill the lanes in their place.
        return count >= 400 + 40 * k || (count <= few_references && k < 16 && queries < 64);
    }

    References references_;
    KernelOptions options_;
    bool is_narrow_;
    mutable LazyIndex filtered_{prepare_simd_pruned};
    mutable LazyIndex plain_{prepare_simd};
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

std::unique_ptr<KernelIndex> prepare_bytes(const ByteSeries& references, const KernelOptions& options) {
    const bool is_plain = options.distance().is_plain_dtw() && !options.independent && options.weights.empty();
    if (!is_plain || options.isa == Isa::scalar) return nullptr;
    return std::make_unique<AutoIndex>(References(references), options);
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
