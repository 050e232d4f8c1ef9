#include "cluster/members.hpp"

#include <algorithm>
#include <numeric>

#include "core/fail.hpp"
#include "search/arguments.hpp"

namespace sketchwarp::clustering {
namespace {

Series first_of(const Dataset& data) {
    if (data.empty()) fail("there are no series");
    return data[0];
}

}  // namespace

Members::Members(const Dataset& whole, const Options& options)
    : whole_(&whole), options_(options), rewriting_(resolve(options), first_of(whole), false) {}

Members::Members(const Dataset& data, std::span<const double> weights, const Options& options)
    : Members(data, options) {
    if (!weights.empty() && weights.size() != data.size())
        fail<UsageError>("there are {} series, but {} weights for them", data.size(), weights.size());
    for (std::size_t index = 0; index < data.size(); ++index) {
        const double weight = weights.empty() ? 1 : weights[index];
        if (weight == 0) continue;
        if (!(weight >= 1e-50 && weight <= 1e50))
            fail<UsageError>("the weight of series {} is {}, but must be 0, or from 1e-50 to 1e50", index, weight);
        origins_.push_back(index);
        weights_.push_back(weight);
    }
    if (weights_.empty()) fail<UsageError>("the weight of every series is zero");
    copy_series();
}

Members Members::subset(const Indices& positions) const {
    Members chosen(*whole_, options_);
    for (const std::size_t position : positions) {
        chosen.origins_.push_back(origins_[position]);
        chosen.weights_.push_back(weights_[position]);
    }
    chosen.copy_series();
    return chosen;
}

void Members::copy_series() {
    if (size() < whole_->size()) copy_ = whole_->select(origins_);
    if (rewriting_.changes_nothing() || !scaled_options().distance().is_plain_dtw()) return;
    scaled_.emplace(data().dimensions()).reserve(size(), data().points());
    std::vector<double> storage;
    for (std::size_t position = 0; position < size(); ++position) scaled_->add(scale(data()[position], storage).values);
}

double Members::cost_of(std::span<const Neighbour> nearest) const {
    double cost = 0;
    for (std::size_t position = 0; position < size(); ++position)
        cost += weights_[position] * nearest[position].distance;
    return cost;
}

void Members::refuse_pathless(std::size_t position, std::string_view other) const {
    fail("no path joins series {}, of {} points, and {} by the steps {} in the window {}", origin(position),
         data().length(position), other, name_of(options_.steps), options_.window.text());
}

Indices all_below(std::size_t count) {
    Indices indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
}

Indices shuffled_below(std::size_t count, Random& random) {
    Indices indices = all_below(count);
    random.shuffle(indices);
    return indices;
}

Indices first_sorted(Indices indices, std::size_t count) {
    indices.resize(std::min(count, indices.size()));
    std::sort(indices.begin(), indices.end());
    return indices;
}

void refuse_k(std::size_t k, std::size_t distinct) {
    fail<UsageError>("k = {} is more than the {} distinct series; two at a distance of 0 count as one", k, distinct);
}

}  // namespace sketchwarp::clustering
