#pragma once

#include <optional>
#include <span>
#include <vector>

#include "cluster/tasks.hpp"
#include "core/random.hpp"
#include "kernels/composed.hpp"

namespace sketchwarp::clustering {

using Indices = std::vector<std::size_t>;

/// Some of the user's series, each with a weight above 0, and how they are compared.
class Members {
public:
    /// Those whose weight is not 0; no weights stand for ones. The data must outlive this, and the options' cost is
    /// set. Throws Error if there are no series, and UsageError for bad weights.
    Members(const Dataset& data, std::span<const double> weights, const Options& options);

    /// A copy of those at these ascending positions.
    Members subset(const Indices& positions) const;

    std::size_t size() const { return weights_.size(); }
    const Dataset& data() const { return copy_ ? *copy_ : *whole_; }
    std::span<const double> weights() const { return weights_; }
    /// A member's index in the user's data.
    std::size_t origin(std::size_t position) const { return origins_[position]; }
    const Indices& origins() const { return origins_; }

    const Options& options() const { return options_; }
    /// For plain DTW: the series times their channels' weights, the same for any other, and the options for both.
    const Dataset& scaled() const { return scaled_ ? *scaled_ : data(); }
    Series scale(Series series, std::vector<double>& storage) const { return rewriting_.apply(series, storage); }
    const KernelOptions& scaled_options() const { return rewriting_.options(); }

    /// The weighted sum of a distance for each member, in order.
    double cost_of(std::span<const Neighbour> nearest) const;

    /// Throws the Error for a member that has no path to `other`.
    [[noreturn]] void refuse_pathless(std::size_t position, std::string_view other) const;

private:
    Members(const Dataset& whole, const Options& options);
    void copy_series();

    const Dataset* whole_;
    Options options_;
    Rewriting rewriting_;
    Indices origins_;
    std::vector<double> weights_;
    std::optional<Dataset> copy_;
    std::optional<Dataset> scaled_;
};

/// The numbers below `count`, in order and shuffled.
Indices all_below(std::size_t count);
Indices shuffled_below(std::size_t count, Random& random);

/// The first `count` of them, or all if they are fewer, in ascending order.
Indices first_sorted(Indices indices, std::size_t count);

/// Throws the UsageError for a k that is more than the distinct series.
[[noreturn]] void refuse_k(std::size_t k, std::size_t distinct);

}  // namespace sketchwarp::clustering
