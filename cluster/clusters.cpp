// What both methods share: restarts, samples, and the silhouette.
#include "sketchwarp/cluster/clusters.hpp"

#include <algorithm>
#include <array>

#include "cluster/means.hpp"
#include "cluster/medoids.hpp"
#include "cluster/nearest.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "search/arguments.hpp"
#include "sketchwarp/cluster/average.hpp"
#include "sketchwarp/unsupervised.hpp"

namespace sketchwarp {
namespace clustering {
namespace {

constexpr std::array<std::string_view, 2> method_names{"means", "medoids"};

Options settled_options(const Dataset& data, const ClusterOptions& how, Options options) {
    if (how.restarts == 0) fail<UsageError>("restarts must be at least 1");
    if (how.averaging_rounds == 0) fail<UsageError>("the rounds of averaging must be at least 1");
    if (!(how.tolerance >= 0)) fail<UsageError>("the tolerance must be 0 or more, not {}", how.tolerance);
    if (how.method == ClusterMethod::means) return options_for_averages(std::move(options));
    if (how.start != nullptr) fail<UsageError>("only means can be given their start");
    options.cost = Distance::of(options, data.kind()).cost;
    return options;
}

/// 0 for no sample.
std::size_t sample_size(std::size_t members, std::size_t k, const ClusterOptions& how) {
    constexpr std::size_t most_whole = 8192;
    const std::size_t size = how.sample.value_or(members <= most_whole ? members : std::max<std::size_t>(2000, 10 * k));
    if (size < k) fail<UsageError>("k = {} is more than the sample of {}", k, size);
    return size < members && how.start == nullptr ? size : 0;
}

/// A sample that holds the `kept`, and k series of different values if there are so many, however rare they are.
Indices draw_sample(const Members& members, std::size_t size, std::size_t k, const Indices& kept, Random& random) {
    const Dataset& data = members.data();
    Indices order = shuffled_below(members.size(), random);
    std::size_t distinct = 0;
    for (const std::size_t position : kept)
        std::swap(order[distinct++], *std::find(order.begin(), order.end(), position));
    for (std::size_t next = distinct; distinct < k && next < order.size(); ++next) {
        const std::span<const double> values = data[order[next]].values;
        const auto is_same = [&](std::size_t other) { return std::ranges::equal(data[other].values, values); };
        if (std::none_of(order.begin(), order.begin() + distinct, is_same)) std::swap(order[distinct++], order[next]);
    }
    return first_sorted(std::move(order), size);
}

std::vector<Centre> centres_of(const Dataset& data) {
    std::vector<Centre> centres;
    for (std::size_t index = 0; index < data.size(); ++index) centres.push_back(Centre::of(data, index));
    return centres;
}

/// Gives each member its cluster. A medoid is in its own, which by soft-DTW need not be the nearest.
void place(const Members& members, Clusters& clusters, const Progress& progress) {
    clusters.nearest = assign(members, clusters.centres, {}, progress);
    for (std::size_t centre = 0; centre < clusters.medoids.size(); ++centre) {
        Neighbour& nearest = clusters.nearest[clusters.medoids[centre]];
        if (nearest.index == centre) continue;
        const Dataset alone = clusters.centres.select({&centre, 1});
        nearest = {nearest_centres(alone, alone, members.options())[0].distance, centre};
    }
    clusters.cost = members.cost_of(clusters.nearest);
}

}  // namespace
}  // namespace clustering

using namespace clustering;

/// Until `find` returns, clusters speak of positions among the members.
struct Clusterer::State {
    const Dataset& data;
    ClusterOptions how;
    Members members;
    /// The distances between all the members, or between those of the last silhouette's sample.
    std::optional<DistanceTable> table{};
    Indices tabled{};

    const DistanceTable& table_of(const Indices& positions, const Progress& progress) {
        if (tabled == positions) return *table;
        tabled.clear();
        table.emplace(members.subset(positions), progress);
        tabled = positions;
        return *table;
    }

    Clusters means_of(const Members& some, std::size_t k, Random& random, const Progress& progress) const {
        return find_means(some, spread_out_seeds(some, k, random, part_of(progress, 0, 20)), how, progress);
    }

    Clusters around(const Medoids& medoids) const {
        Dataset centres = members.data().select(medoids.positions);
        for (std::size_t centre = 0; centre < centres.size(); ++centre)
            centres.set_label(centre, std::to_string(centre));
        return {std::move(centres), medoids.positions, {}, medoids.cost, medoids.rounds};
    }

    Clusters from_all(std::size_t k, Random& random, const Progress& progress) const {
        if (how.method == ClusterMethod::means) return means_of(members, k, random, progress);
        return around(find_medoids(members, *table, k, how.rounds, random, progress));
    }

    /// The medoids' samples hold the best medoids so far, as in CLARA.
    Clusters from_sample(std::size_t k, std::size_t size, const Indices& best, Random& random,
                         const Progress& progress) const {
        const Indices positions = draw_sample(members, size, k, best, random);
        const Members sample = members.subset(positions);
        if (how.method == ClusterMethod::means) return means_of(sample, k, random, progress);
        const DistanceTable distances(sample, progress);
        distances.require_paths(sample);
        Medoids medoids = find_medoids(sample, distances, k, how.rounds, random, part_of(progress, 999, 1000));
        for (std::size_t& medoid : medoids.positions) medoid = positions[medoid];
        return around(medoids);
    }

    /// Starts on samples are compared on one larger sample, so the cost and `nearest` are then not those of all.
    Clusters best_of_restarts(std::size_t k, std::size_t sample, const Progress& progress) const {
        Random random(how.seed);
        std::optional<Members> judges;
        if (sample > 0) judges = members.subset(draw_sample(members, 20 * sample, k, {}, random));
        Clusters best{Dataset()};
        for (std::size_t restart = 0; restart < how.restarts; ++restart) {
            const Progress part = part_of(progress, restart, how.restarts);
            Clusters found = judges ? from_sample(k, sample, best.medoids, random, part) : from_all(k, random, part);
            if (judges) found.cost = judges->cost_of(assign(*judges, found.centres, {}, part_of(part, 999, 1000)));
            if (restart == 0 || found.cost < best.cost) best = std::move(found);
        }
        return best;
    }

    Clusters best_means(std::size_t k, std::size_t sample, const Progress& progress) const {
        if (how.start != nullptr) {
            if (how.start->size() != k) fail<UsageError>("k is {}, but the start has {} centres", k, how.start->size());
            require_same_dimensions(data.dimensions(), how.start->dimensions());
            require_moderate(members, how.start->values());
            return find_means(members, centres_of(*how.start), how, progress);
        }
        if (sample == 0) return best_of_restarts(k, 0, progress);
        Clusters best = best_of_restarts(k, sample, part_of(progress, 0, 3));
        // Centres drift for many rounds, and they drift the same way in a sample, where rounds are cheaper.
        constexpr std::size_t growth = 5;
        Random random(how.seed + 1);
        for (std::size_t size = growth * sample; 2 * size <= members.size(); size *= growth) {
            const Members more = members.subset(draw_sample(members, size, k, {}, random));
            best = find_means(more, centres_of(best.centres), how, part_of(progress, 333, 1000));
        }
        return find_means(members, centres_of(best.centres), how, part_of(progress, 2, 3));
    }

    Clusters best_medoids(std::size_t k, std::size_t sample, const Progress& progress) {
        // Nearly all the time goes into the matrices.
        if (sample == 0) table_of(all_below(members.size()), progress).require_paths(members);
        const Progress rest = part_of(progress, 999, 1000);
        Clusters best = best_of_restarts(k, sample, sample == 0 ? rest : progress);
        place(members, best, rest);
        return best;
    }

    /// Turns positions into the user's indices, and gives the series of weight 0 their clusters.
    void widen(Clusters& clusters, const Progress& progress) const {
        if (members.size() == data.size()) return;
        for (std::size_t& medoid : clusters.medoids) medoid = members.origin(medoid);
        const double cost = clusters.cost;
        place({data, {}, members.options()}, clusters, progress);
        clusters.cost = cost;
    }
};

std::string_view name_of(ClusterMethod method) { return method_names[static_cast<std::size_t>(method)]; }

ClusterMethod parse_cluster_method(std::string_view name) {
    return static_cast<ClusterMethod>(find_name("method", name, method_names));
}

Clusterer::Clusterer(const Dataset& data, const ClusterOptions& how, const Options& options)
    : state_(new State{data, how, {data, how.series_weights, settled_options(data, how, options)}}) {
    if (how.method == ClusterMethod::means) require_moderate(state_->members, state_->members.data().values());
}

Clusterer::~Clusterer() = default;

const Options& Clusterer::options() const { return state_->members.options(); }

Clusters Clusterer::find(std::size_t k, const Progress& progress) {
    State& state = *state_;
    const std::size_t count = state.members.size();
    require_valid_k(k, count, count == state.data.size() ? "series" : "series whose weight is not 0");
    const std::size_t sample = sample_size(count, k, state.how);
    Clusters found = state.how.method == ClusterMethod::means ? state.best_means(k, sample, progress)
                                                              : state.best_medoids(k, sample, progress);
    found.sample = sample;
    state.widen(found, part_of(progress, 999, 1000));
    return found;
}

Silhouette Clusterer::silhouette(const Clusters& clusters, std::size_t most, const Progress& progress) {
    State& state = *state_;
    const std::size_t count = state.members.size();
    if (clusters.nearest.size() != state.data.size()) fail<UsageError>("the clusters are of other data");
    if (clusters.centres.size() < 2 || most == 0) return {};
    Random random(state.how.seed);
    const Indices positions = first_sorted(shuffled_below(count, random), state.tabled.size() == count ? count : most);
    const std::size_t sample = positions.size() < count ? positions.size() : 0;
    const DistanceTable& table = state.table_of(positions, progress);
    if (!table.is_plain()) return {std::nullopt, sample};
    Indices of(positions.size());
    for (std::size_t at = 0; at < of.size(); ++at) of[at] = clusters.nearest[state.members.origin(positions[at])].index;
    return {silhouette_by_distances(of, [&](std::size_t a, std::size_t b) { return table.to(a)[b]; }), sample};
}

}  // namespace sketchwarp
