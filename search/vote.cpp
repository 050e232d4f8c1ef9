#include "sketchwarp/vote.hpp"

#include <algorithm>
#include <array>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "search/arguments.hpp"

namespace sketchwarp {
namespace {

constexpr std::array<std::string_view, 2> vote_names{"majority", "weighted"};

/// Relative to the nearest neighbour's, so that it stays finite whatever the distances. With no path there is no vote.
double weight_of(double distance, double nearest, Vote vote) {
    if (nearest == infinity)
        fail("a query has no path to any reference, so it has no class; use other steps or another window");
    if (vote == Vote::weighted && nearest < 0)
        fail<UsageError>(
            "a weighted vote needs distances of 0 or more, not {}; use soft-dtw-divergence, or the majority", nearest);
    return distance == infinity ? 0 : vote == Vote::majority || distance == nearest ? 1 : nearest / distance;
}

/// The shares of `count` classes, where `place_of(neighbour)` says which has its vote.
std::vector<double> shares_of(std::span<const Neighbour> neighbours, std::size_t count, auto place_of, Vote vote) {
    std::vector<double> shares(count);
    double total = 0;
    for (const Neighbour& neighbour : neighbours) {
        const double weight = weight_of(neighbour.distance, neighbours.front().distance, vote);
        shares[place_of(neighbour)] += weight;
        total += weight;
    }
    for (double& share : shares) share /= total;
    return shares;
}

}  // namespace

std::string_view name_of(Vote vote) { return vote_names[static_cast<std::size_t>(vote)]; }

Vote parse_vote(std::string_view name) { return static_cast<Vote>(find_name("vote", name, vote_names)); }

void require_labels(const Dataset& references, Shard shard) {
    const auto labels = references.labels();
    const std::size_t missing = std::ranges::find(labels, std::string()) - labels.begin();
    if (missing < labels.size())
        fail("reference {} has no label, so it cannot vote", missing * shard.count + shard.index);
}

Classes classes_of_references(const Dataset& references) {
    require_labels(references);
    return find_classes(references.labels());
}

std::vector<double> vote_shares(std::span<const Neighbour> neighbours, const Classes& classes, Vote vote) {
    return shares_of(
        neighbours, classes.names.size(), [&](const Neighbour& voter) { return classes.of[voter.index]; }, vote);
}

std::vector<std::size_t> ranked_classes(std::span<const double> shares) {
    std::vector<std::size_t> ranking;
    for (std::size_t position = 0; position < shares.size(); ++position) {
        if (shares[position] > 0) ranking.push_back(position);
    }
    std::ranges::sort(ranking, {}, [&](std::size_t position) { return std::pair(-shares[position], position); });
    return ranking;
}

std::size_t winner(std::span<const Neighbour> neighbours, const Classes& classes, Vote vote) {
    // Only the classes that have a vote are looked at, as there may be as many others as references.
    std::vector<std::size_t> voted(neighbours.size());
    std::ranges::transform(neighbours, voted.begin(), [&](const Neighbour& voter) { return classes.of[voter.index]; });
    std::ranges::sort(voted);
    const auto place_of = [&](const Neighbour& voter) {
        return std::ranges::lower_bound(voted, classes.of[voter.index]) - voted.begin();
    };
    const std::vector<double> shares = shares_of(neighbours, voted.size(), place_of, vote);
    return voted[std::ranges::max_element(shares) - shares.begin()];
}

std::vector<std::string> predict(const SearchResult& result, std::size_t k, const Classes& classes, Vote vote) {
    require_valid_k(k, result.k, "neighbours that were found");
    std::vector<std::string> labels(result.neighbours.size() / result.k);
    for (std::size_t query = 0; query < labels.size(); ++query) {
        const std::vector<Neighbour> neighbours = result.sums_of(query);
        labels[query] = classes.names[winner(std::span(neighbours).first(k), classes, vote)];
    }
    return labels;
}

ErrorCount count_errors(std::span<const std::string> truth, std::span<const std::string> predicted) {
    if (truth.size() != predicted.size()) fail("{} labels but {} predictions", truth.size(), predicted.size());
    ErrorCount count;
    for (std::size_t i = 0; i < truth.size(); ++i) {
        if (truth[i].empty()) continue;
        ++count.total;
        if (truth[i] != predicted[i]) ++count.errors;
    }
    return count;
}

}  // namespace sketchwarp
