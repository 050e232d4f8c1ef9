#include "kernels/composed.hpp"

#include "core/fail.hpp"
#include "elastic/descriptions.hpp"
#include "elastic/point_cost.hpp"
#include "kernels/auto.hpp"

namespace sketchwarp {
namespace {

/// A copy of each series, as `rewrite(series, storage)` gives it.
Dataset rewritten(const auto& all, std::size_t dimensions, const auto& rewrite) {
    Dataset result(dimensions);
    std::vector<double> storage;
    for (std::size_t i = 0; i < all.size(); ++i) result.add(rewrite(all[i], storage).values);
    return result;
}

class RewrittenIndex final : public KernelIndex {
public:
    /// `prepare(references, options)` makes the index of the rewritten references.
    RewrittenIndex(Rewriting rewriting, const Dataset& references, const auto& prepare)
        : rewriting_(std::move(rewriting)),
          references_(rewrite(references)),
          inner_(prepare(references_, rewriting_.options())) {}

    void search(std::span<const Series> queries, std::span<NeighbourQueue> queues, Share share,
                Work& work) const override {
        inner_->search(views_of(rewrite(queries)), queues, share, work);
    }

    void all_distances(std::span<const Series> queries, std::span<double> distances, Work& work) const override {
        inner_->all_distances(views_of(rewrite(queries)), distances, work);
    }

    std::size_t best_tile() const override { return inner_->best_tile(); }

    std::size_t bytes() const override { return references_.values().size_bytes() + inner_->bytes(); }

private:
    Dataset rewrite(const auto& all) const {
        return rewritten(all, all[0].dimensions,
                         [&](Series series, auto& storage) { return rewriting_.apply(series, storage); });
    }

    Rewriting rewriting_;
    Dataset references_;
    std::unique_ptr<KernelIndex> inner_;
};

/// A distance that is made of several, so that no part of it has a cutoff. The first share does all the references.
class SummedIndex : public KernelIndex {
public:
    explicit SummedIndex(std::size_t references) : count_(references) {}

    void search(std::span<const Series> queries, std::span<NeighbourQueue> queues, Share share,
                Work& work) const final {
        if (share.index > 0) return;
        std::vector<double> distances(queries.size() * count_);
        Work parts;
        all_distances(queries, distances, parts);
        for (std::size_t at = 0; at < distances.size(); ++at) queues[at / count_].offer({distances[at], at % count_});
        work += {.completed = distances.size(), .cells = parts.cells, .bytes = parts.bytes};
    }

private:
    std::size_t count_;
};

class IndependentIndex final : public SummedIndex {
public:
    /// The series are already weighted. A channel of weight 0 is left out, as its steps alone might cost something.
    IndependentIndex(const Kernel& kernel, const Dataset& references, KernelOptions options,
                     std::span<const double> weights)
        : SummedIndex(references.size()) {
        options.independent = false;
        options.expected_k = references.size();
        for (std::size_t d = 0; d < references.dimensions(); ++d) {
            if (weights.empty() || weights[d] > 0) positions_.push_back(d);
        }
        for (const std::size_t d : positions_) channels_.push_back(channel_of(references, d));
        for (const Dataset& channel : channels_) inner_.push_back(prepare_index(kernel, channel, options));
    }

    void all_distances(std::span<const Series> queries, std::span<double> distances, Work& work) const override {
        std::ranges::fill(distances, 0);
        std::vector<double> part(distances.size());
        for (std::size_t d = 0; d < inner_.size(); ++d) {
            inner_[d]->all_distances(views_of(channel_of(queries, positions_[d])), part, work);
            std::ranges::transform(distances, part, distances.begin(), std::plus());
        }
    }

    std::size_t bytes() const override {
        std::size_t total = 0;
        for (std::size_t d = 0; d < inner_.size(); ++d)
            total += channels_[d].values().size_bytes() + inner_[d]->bytes();
        return total;
    }

private:
    static Dataset channel_of(const auto& all, std::size_t d) {
        return rewritten(all, 1, [d](Series series, std::vector<double>& storage) {
            storage.resize(series.length());
            for (std::size_t i = 0; i < storage.size(); ++i) storage[i] = series.point(i)[d];
            return Series{storage};
        });
    }

    std::vector<std::size_t> positions_;
    std::vector<Dataset> channels_;
    std::vector<std::unique_ptr<KernelIndex>> inner_;
};

class DivergenceIndex final : public SummedIndex {
public:
    DivergenceIndex(const Kernel& kernel, const Dataset& references, const KernelOptions& options)
        : SummedIndex(references.size()), options_(options), inner_(kernel.index(references, options)) {
        for (const Series reference : views_of(references)) own_.push_back(with_itself(reference));
    }

    void all_distances(std::span<const Series> queries, std::span<double> distances, Work& work) const override {
        inner_->all_distances(queries, distances, work);
        for (std::size_t q = 0; q < queries.size(); ++q) {
            const double own = with_itself(queries[q]);
            for (std::size_t r = 0; r < own_.size(); ++r) distances[q * own_.size() + r] -= (own + own_[r]) / 2;
        }
    }

    std::size_t bytes() const override { return own_.size() * sizeof(double) + inner_->bytes(); }

private:
    double with_itself(Series series) const {
        return auto_pair_sum(Pair::of(series, series, options_.window), options_, {});
    }

    KernelOptions options_;
    std::unique_ptr<KernelIndex> inner_;
    std::vector<double> own_;
};

/// What the kernel lacks, such as "the steps asymmetric". Empty if it can compute the distance.
std::string lack_of(const Kernel& kernel, const Distance& distance) {
    if (!kernel.any_steps &&
        (has_long_steps(distance.steps) || (!kernel.any_measure && distance.steps != Steps::symmetric1)))
        return fmt::format("the steps {}", name_of(distance.steps));
    if (!kernel.any_region && distance.window.slope() > 0) return "Itakura's parallelogram";
    if (!kernel.any_measure && !distance.measure.is_dtw()) return std::string(distance.measure.name());
    return !kernel.any_measure && distance.normalised ? "a normalised distance" : "";
}

}  // namespace

void require_able(const Kernel& kernel, const Distance& distance) {
    const std::string lack = lack_of(kernel, distance);
    if (lack.empty()) return;
    std::string others;
    for (const Kernel* other : kernels()) {
        if (lack_of(*other, distance).empty()) others.append(others.empty() ? "" : ", ").append(other->name);
    }
    fail<UsageError>("the kernel {} cannot compute {}; use one of {}", kernel.name, lack, others);
}

std::unique_ptr<KernelIndex> prepare_index(const Kernel& kernel, const Dataset& references,
                                           const KernelOptions& options) {
    require_able(kernel, options.distance());
    // A kernel that is made at run time computes a measure whole, in its own way.
    const bool is_ours = kernel.closure == nullptr;
    const RuleTraits& traits = traits_of(options.measure);
    const auto prepare_rest = [&](const Dataset& series, const KernelOptions& rest) -> std::unique_ptr<KernelIndex> {
        if (rest.independent) return std::make_unique<IndependentIndex>(kernel, series, rest, options.weights);
        if (is_ours && traits.is_divergence) return std::make_unique<DivergenceIndex>(kernel, series, rest);
        return kernel.index(series, rest);
    };
    Rewriting rewriting(options, references[0], is_ours && !options.independent);
    if (rewriting.changes_nothing()) return prepare_rest(references, options);
    return std::make_unique<RewrittenIndex>(std::move(rewriting), references, prepare_rest);
}

Rewriting::Rewriting(const KernelOptions& options, Series sample, bool leads)
    : options_(options), scales_(std::move(options_.weights)) {
    if (!scales_.empty() && scales_.size() != sample.dimensions)
        fail<UsageError>("there are {} weights, but the series have {} channels", scales_.size(), sample.dimensions);
    for (double& scale : scales_) scale = scale_for_weight(options.cost, scale);

    // ERP's costs to its value g are weighted too. That value is its lead point; to the other rules any point will do.
    const auto& [traits, parameters] = rule_descriptions()[options.measure.rule()];
    const bool has_value = !parameters.empty() && parameters[0].unit == RuleParameter::Unit::value;
    centre_ = has_value ? options.measure.parameter(0) : 0;
    if (!leads || !traits.has_gaps) return;
    std::vector<double> storage;
    const Series first = apply({sample.values.first(sample.dimensions), sample.dimensions}, storage);
    lead_ = has_value ? std::vector(sample.dimensions, centre_) : std::vector(first.values.begin(), first.values.end());
    options_.window = options.window.with_lead_point();
}

Series Rewriting::apply(Series series, std::vector<double>& storage) const {
    if (changes_nothing()) return series;
    storage.reserve(lead_.size() + series.values.size());
    storage.assign(lead_.begin(), lead_.end());
    storage.insert(storage.end(), series.values.begin(), series.values.end());
    for (std::size_t at = lead_.size(); !scales_.empty() && at < storage.size(); ++at)
        storage[at] = centre_ + scales_[at % scales_.size()] * (storage[at] - centre_);
    return {storage, series.dimensions};
}

}  // namespace sketchwarp
