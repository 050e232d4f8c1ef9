#include "cluster/means.hpp"

#include <algorithm>
#include <bit>

#include "cluster/nearest.hpp"

namespace sketchwarp::clustering {
namespace {

/// A member, drawn in proportion to its weight times its distance, which is already a sum of squares. While some have
/// no centre at a finite distance, it is one of those. Nothing if every distance is 0.
std::optional<std::size_t> draw_member(const Members& members, std::span<const Neighbour> nearest, Random& random) {
    const bool some_are_unreached = members.cost_of(nearest) == infinity;
    std::vector<double> running(members.size());
    double sum = 0;
    for (std::size_t at = 0; at < running.size(); ++at) {
        const double distance = nearest[at].distance;
        running[at] = sum += members.weights()[at] * (some_are_unreached ? distance == infinity : distance);
    }
    if (sum == 0) return std::nullopt;
    const double drawn = std::min(random.uniform(0, sum), std::nextafter(sum, 0.0));
    return std::upper_bound(running.begin(), running.end(), drawn) - running.begin();
}

/// Gives each member its nearest centre. A centre that gets none is put on the member that is farthest from its own.
/// That member stays at a distance of 0, so this ends.
void assign_to_all(const Members& members, std::vector<Centre>& centres, std::vector<Neighbour>& nearest,
                   const Progress& progress) {
    while (true) {
        nearest = assign(members, dataset_of(centres, members.data()), nearest, progress);
        Indices sizes(centres.size());
        std::size_t farthest = 0;
        for (std::size_t position = 0; position < nearest.size(); ++position) {
            ++sizes[nearest[position].index];
            if (nearest[position].distance > nearest[farthest].distance) farthest = position;
        }
        const auto empty = std::find(sizes.begin(), sizes.end(), 0);
        if (empty == sizes.end()) return;
        if (nearest[farthest].distance == 0) refuse_k(sizes.size(), sizes.size() - std::count(empty, sizes.end(), 0));
        centres[empty - sizes.begin()] = Centre::of(members.data(), farthest);
    }
}

}  // namespace

std::vector<Centre> spread_out_seeds(const Members& members, std::size_t k, Random& random, const Progress& progress) {
    std::vector<Centre> seeds;
    std::vector<Neighbour> nearest(members.size(), {infinity, 0});
    while (seeds.size() < k) {
        // Of a few draws, the one that lowers the cost most is kept.
        const std::size_t draws = seeds.empty() ? 1 : std::bit_width(k);
        std::size_t best = 0;
        std::vector<Neighbour> after_best;
        for (std::size_t draw = 0; draw < draws; ++draw) {
            const std::optional<std::size_t> drawn = draw_member(members, nearest, random);
            if (!drawn) refuse_k(k, seeds.size());
            std::vector<Neighbour> after =
                assign_with(members, members.data().select({&*drawn, 1}), seeds.size(), nearest,
                            part_of(progress, seeds.size() * draws + draw, k * draws));
            if (draw > 0 && members.cost_of(after) >= members.cost_of(after_best)) continue;
            best = *drawn;
            after_best = std::move(after);
        }
        seeds.push_back(Centre::of(members.data(), best));
        nearest = std::move(after_best);
    }
    return seeds;
}

Clusters find_means(const Members& members, std::vector<Centre> centres, const ClusterOptions& how,
                    const Progress& progress) {
    Averager averager(members);
    std::vector<Neighbour> nearest;
    // Few starts use all their rounds, so the end is always taken to be some steps away.
    const auto step = [&](std::size_t index) { return part_of(progress, index, index + 20); };
    assign_to_all(members, centres, nearest, step(0));
    double cost = members.cost_of(nearest);
    std::size_t round = 0;
    while (round < how.rounds) {
        ++round;
        if (averager.move(centres, nearest, how.averaging_rounds, step(2 * round - 1)) == 0) break;
        assign_to_all(members, centres, nearest, step(2 * round));
        const double before = std::exchange(cost, members.cost_of(nearest));
        if (before - cost <= how.tolerance * before) break;
    }
    return {dataset_of(centres, members.data()), {}, std::move(nearest), cost, round};
}

}  // namespace sketchwarp::clustering
