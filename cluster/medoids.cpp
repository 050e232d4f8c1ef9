// FasterPAM (Schubert and Rousseeuw, 2021). Each member knows its two nearest medoids, so one pass over the members
// prices the swaps of a candidate with all k medoids, and the first candidate that gains anything is taken.
#include "cluster/medoids.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/fail.hpp"
#include "core/finite.hpp"
#include "search/matrix.hpp"

namespace sketchwarp::clustering {
namespace {

double weighted_sum(std::span<const double> weights, std::span<const double> distances) {
    double sum = 0;
    for (std::size_t at = 0; at < weights.size(); ++at) sum += weights[at] * distances[at];
    return sum;
}

/// The first k in this order that differ. Soft-DTW does not put a series at 0 from itself, so two are the same if they
/// are as near to each other as to themselves.
Indices first_distinct(const DistanceTable& table, const Indices& order, std::size_t k) {
    Indices chosen;
    for (const std::size_t a : order) {
        const auto is_same = [&](std::size_t b) {
            return table.to(a)[b] == table.to(a)[a] && table.to(a)[b] == table.to(b)[b];
        };
        if (std::none_of(chosen.begin(), chosen.end(), is_same)) chosen.push_back(a);
        if (chosen.size() == k) return chosen;
    }
    refuse_k(k, chosen.size());
}

class Swapper {
public:
    /// There are at least two medoids.
    Swapper(std::span<const double> weights, const DistanceTable& table, Indices medoids)
        : weights_(weights), table_(table), medoids_(std::move(medoids)), near_(weights.size()) {
        for (std::size_t member = 0; member < near_.size(); ++member) rank_medoids(member);
        price_removals();
    }

    /// Returns whether the candidate took a medoid's place.
    bool try_swap(std::size_t candidate) {
        if (std::find(medoids_.begin(), medoids_.end(), candidate) != medoids_.end()) return false;
        const std::span<const double> distances = table_.to(candidate);
        changes_ = removals_;
        double shared_change = 0;
        for (std::size_t member = 0; member < near_.size(); ++member) {
            const auto& [first, second] = near_[member];
            const double distance = distances[member];
            if (distance >= second.distance) continue;
            shared_change += weights_[member] * std::min(distance - first.distance, 0.0);
            changes_[first.index] += weights_[member] * (std::max(distance, first.distance) - second.distance);
        }
        const std::size_t slot = std::min_element(changes_.begin(), changes_.end()) - changes_.begin();
        // A gain that is only rounding could go round in circles.
        if (shared_change + changes_[slot] >= -1e-12 * (removals_[slot] - shared_change)) return false;

        medoids_[slot] = candidate;
        for (std::size_t member = 0; member < near_.size(); ++member) {
            if (near_[member].first.index == slot || near_[member].second.index == slot)
                rank_medoids(member);
            else
                near_[member].offer({distances[member], slot});
        }
        price_removals();
        return true;
    }

    Medoids result(std::size_t rounds) const {
        double cost = 0;
        for (std::size_t member = 0; member < near_.size(); ++member)
            cost += weights_[member] * near_[member].first.distance;
        return {first_sorted(medoids_, medoids_.size()), cost, rounds};
    }

private:
    /// Their indices are slots of `medoids_`.
    struct NearestTwo {
        Neighbour first;
        Neighbour second;

        void offer(Neighbour medoid) {
            if (medoid < second) second = medoid;
            if (second < first) std::swap(first, second);
        }
    };

    void rank_medoids(std::size_t member) {
        near_[member] = {};
        for (std::size_t slot = 0; slot < medoids_.size(); ++slot)
            near_[member].offer({table_.to(medoids_[slot])[member], slot});
    }

    void price_removals() {
        removals_.assign(medoids_.size(), 0);
        for (std::size_t member = 0; member < near_.size(); ++member) {
            const auto& [first, second] = near_[member];
            removals_[first.index] += weights_[member] * (second.distance - first.distance);
        }
    }

    std::span<const double> weights_;
    const DistanceTable& table_;
    Indices medoids_;
    std::vector<NearestTwo> near_;
    /// For each slot, what the cost would rise by without its medoid, and with the candidate in its place.
    std::vector<double> removals_;
    std::vector<double> changes_;
};

}  // namespace

DistanceTable::DistanceTable(const Members& members, const Progress& progress)
    : size_(members.size()), distances_(whole_matrix(members.data(), members.options(), progress)) {
    if (members.scaled_options().distance().is_symmetric()) return;
    for (std::size_t a = 0; a < size_; ++a) {
        for (std::size_t b = 0; b < a; ++b) std::swap(distances_[a * size_ + b], distances_[b * size_ + a]);
    }
}

void DistanceTable::require_paths(const Members& members) const {
    const std::size_t at = std::find(distances_.begin(), distances_.end(), infinity) - distances_.begin();
    if (at == distances_.size()) return;
    const std::size_t other = at / size_;
    members.refuse_pathless(at % size_,
                            fmt::format("series {}, of {},", members.origin(other), members.data().length(other)));
}

bool DistanceTable::is_plain() const { return all_between_zero_and(distances_, std::numeric_limits<double>::max()); }

std::size_t medoid_of(const Members& members, const DistanceTable& table) {
    Neighbour best{infinity, 0};
    for (std::size_t member = 0; member < members.size(); ++member)
        best = std::min(best, {weighted_sum(members.weights(), table.to(member)), member});
    return best.index;
}

Medoids find_medoids(const Members& members, const DistanceTable& table, std::size_t k, std::size_t rounds,
                     Random& random, const Progress& progress) {
    if (k == 1) {
        const std::size_t medoid = medoid_of(members, table);
        return {{medoid}, weighted_sum(members.weights(), table.to(medoid)), 1};
    }
    const Indices order = shuffled_below(members.size(), random);
    Swapper swapper(members.weights(), table, first_distinct(table, order, k));
    std::size_t tried = 0;
    for (std::size_t in_vain = 0; in_vain < order.size() && tried / order.size() < rounds; ++tried) {
        in_vain = swapper.try_swap(order[tried % order.size()]) ? 0 : in_vain + 1;
        if (progress && tried % 256 == 0) progress(tried / order.size(), rounds);
    }
    return swapper.result((tried + order.size() - 1) / order.size());
}

}  // namespace sketchwarp::clustering
