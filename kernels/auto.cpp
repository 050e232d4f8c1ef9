// Chooses between `simd-pruned`, which is nearly always the faster, and `simd`, which wins when little can be dropped.
// The limits here are where the two were measured to cross.
#include <mutex>
#include <numeric>

#include "kernels/codebook.hpp"
#include "kernels/complexity.hpp"
#include "kernels/registry.hpp"

namespace sketchwarp {
namespace {

/// Whether `simd` will run in 16-bit lanes, going by the first few references. A wrong guess only costs time.
bool looks_narrow(const Dataset& references, Cost cost) {
    if (cost != Cost::mean_abs) return false;
    std::vector<std::size_t> first(std::min<std::size_t>(references.size(), 16));
    std::iota(first.begin(), first.end(), 0);
    return Codebook(references.select(first)).holds_integers();
}

/// k is known only at the search, so the second index is built if and when it is wanted.
class AutoIndex final : public KernelIndex {
public:
    AutoIndex(const Dataset& references, const KernelOptions& options, bool is_narrow)
        : references_(references),
          options_(options),
          is_narrow_(is_narrow),
          pruned_(simd_pruned_kernel().prepare(references, options)) {}

    void search(std::span<const Series> queries, std::span<NeighbourQueue> queues, Share share,
                Work& work) const override {
        if (filters_pay(queues.front().capacity())) return pruned_->search(queries, queues, share, work);
        std::call_once(plain_is_built_, [&] { plain_ = simd_kernel().prepare(references_, options_); });
        plain_->search(queries, queues, share, work);
    }

    std::size_t bytes() const override { return pruned_->bytes(); }

private:
    bool filters_pay(std::size_t k) const {
        const std::size_t count = references_.size();
        // Among a few references, `simd` leaves lanes idle or pads them all to the longest.
        if (is_narrow_) return count >= 400 + 40 * k || (count <= 128 && k < 16);
        return count > 2 * k || count < 8;
    }

    const Dataset& references_;
    KernelOptions options_;
    bool is_narrow_;
    std::unique_ptr<KernelIndex> pruned_;
    mutable std::once_flag plain_is_built_;
    mutable std::unique_ptr<KernelIndex> plain_;
};

std::unique_ptr<KernelIndex> prepare_auto(const Dataset& references, const KernelOptions& options) {
    if (options.isa == Isa::scalar) return pruned_kernel().prepare(references, options);
    const bool is_narrow = looks_narrow(references, options.cost);
    // Boxes of a few points in many dimensions are too loose to repay their cost.
    const bool is_short_and_wide = references.dimensions() >= 8 && references.points() < 32 * references.size();
    if (is_narrow && is_short_and_wide) return simd_kernel().prepare(references, options);
    return std::make_unique<AutoIndex>(references, options, is_narrow);
}

}  // namespace

const Kernel& auto_kernel() {
    static constexpr Kernel kernel{.name = "auto",
                                   .summary = "The fastest kernel for the job",
                                   .time = at_most_product_of_lengths,
                                   .space = at_most_sum_of_lengths,
                                   .vectorised = true,
                                   .prepare = prepare_auto};
    return kernel;
}

}  // namespace sketchwarp
