#include "sketchwarp/cluster/clusters.hpp"

#include <set>

#include "sketchwarp/cluster/average.hpp"
#include "sketchwarp/dtw.hpp"
#include "sketchwarp/error.hpp"
#include "sketchwarp/search.hpp"
#include "sketchwarp/unsupervised.hpp"
#include "tests/cluster/support.hpp"

using namespace sketchwarp;
using namespace sketchwarp::testing;

namespace {

using Numbers = std::vector<std::size_t>;

std::size_t clusters_in_use(const Clusters& clusters) {
    std::set<std::size_t> used;
    for (const Neighbour& nearest : clusters.nearest) used.insert(nearest.index);
    return used.size();
}

/// The cost of these medoids, from a matrix whose rows are the series.
double medoids_cost(const std::vector<double>& matrix, const std::vector<double>& weights, const Numbers& medoids) {
    double cost = 0;
    for (std::size_t s = 0; s < weights.size(); ++s) {
        double nearest = infinity;
        for (const std::size_t medoid : medoids) nearest = std::min(nearest, matrix[s * weights.size() + medoid]);
        cost += weights[s] * nearest;
    }
    return cost;
}

}  // namespace

TEST_CASE("the nearest centres are those of a search") {
    Random random(1);
    for (int trial = 0; trial < 60 * trials(); ++trial) {
        const Walks& walks = trial % 2 == 0 ? smooth_walks : tied_walks;
        const std::size_t dimensions = 1 + random.below(3);
        const Dataset data = some_walks(random, walks, 1 + random.below(40), 1, 45, dimensions);
        const Dataset centres = some_walks(random, walks, 1 + random.below(6), 1, 45, dimensions);
        Options options{.cost = random_cost(random), .window = random_window(random), .kernel = "naive"};
        if (trial % 3 == 0) options.weights.assign(dimensions, 0.3);
        const std::vector<Neighbour> expected = Index(centres, options).search(data, 1).neighbours;
        options.kernel = "auto";
        for (const Options& machine : on_every_machine(options))
            CHECK((nearest_centres(data, centres, machine) == expected));
    }
}

TEST_CASE("a round of means averages each cluster, and then searches") {
    Random random(2);
    const Dataset data = some_walks(random, smooth_walks, 50, 10, 20, 2);
    const Options options{.window = Window::of_radius(3)};
    const Dataset start = data.select(Numbers{0, 1, 2});
    Dataset centres = start;
    for (int round = 0; round < 3; ++round) {
        std::vector<Numbers> members(3);
        for (std::size_t s = 0; s < data.size(); ++s)
            members[Index(centres, options).search(data[s], 1)[0].index].push_back(s);
        Dataset next(2);
        for (std::size_t c = 0; c < 3; ++c)
            next.add(
                average(data.select(members[c]), {.given_start = centres[c], .rounds = 2}, options).centre.values());
        centres = next;
    }
    const Clusters found =
        Clusterer(data, {.rounds = 3, .averaging_rounds = 2, .tolerance = 0, .start = &start}, options).find(3);
    CHECK(values_of(found.centres) == values_of(centres));
    CHECK((found.nearest == Index(centres, options).search(data, 1).neighbours));
}

TEST_CASE("a seed gives the same clusters on every machine, with samples or without") {
    Random random(3);
    for (int trial = 0; trial < 12 * trials(); ++trial) {
        const Dataset data = some_walks(random, trial % 3 == 0 ? tied_walks : smooth_walks, 40, 12, 16, 1 + trial % 2);
        std::vector<double> weights(data.size());
        for (double& weight : weights) weight = static_cast<double>(random.below(5));
        const ClusterOptions how{.method = static_cast<ClusterMethod>(trial / 2 % 2),
                                 .seed = random.below(1000),
                                 .restarts = 2,
                                 .rounds = 4,
                                 .sample = trial % 12 < 6 ? 1000 : 15,
                                 .series_weights = weights};
        const Options options{.window = trial % 5 == 4 ? Window::parse("itakura:3") : random_window(random)};
        CAPTURE(trial);
        const Clusters first = Clusterer(data, how, options).find(4);
        CHECK(first.sample == (trial % 12 < 6 ? 0 : 15));
        CHECK(clusters_in_use(first) == 4);
        CHECK((first.nearest == Index(first.centres, options).search(data, 1).neighbours));
        double cost = 0;
        for (std::size_t s = 0; s < data.size(); ++s) cost += weights[s] * first.nearest[s].distance;
        CHECK(first.cost == cost);
        for (const std::size_t medoid : first.medoids) CHECK(weights[medoid] > 0);
        for (const Options& machine : on_every_machine(options)) {
            const Clusters again = Clusterer(data, how, machine).find(4);
            CHECK(values_of(again.centres) == values_of(first.centres));
            CHECK((again.nearest == first.nearest));
        }
    }
}

TEST_CASE("small samples of many series find the groups") {
    Random random(5);
    Dataset data;
    Numbers groups;
    while (data.size() < 600) {
        groups.push_back(random.below(3));
        data.add(Walks{"level", 10.0 * groups.back(), 1, 0.3, false}.make(random, 5 + random.below(3), 1));
    }
    for (const ClusterMethod method : {ClusterMethod::means, ClusterMethod::medoids}) {
        const Clusters clusters = Clusterer(data, {.method = method, .sample = 10}).find(3);
        Numbers found;
        for (const Neighbour& nearest : clusters.nearest) found.push_back(nearest.index);
        CHECK(adjusted_rand_index(found, groups) == 1);
    }
}

TEST_CASE("no swap improves the medoids, under any measure") {
    Random random(4);
    for (const std::string_view name : ElasticMeasure::names()) {
        for (int trial = 0; trial < 3 * trials(); ++trial) {
            const Dataset data = some_walks(random, smooth_walks, 25, 14, 16, 2);
            Options options = random_options(random, smooth_walks, name);
            if (name == "lcss" || name == "edr") options.measure = ElasticMeasure::parse(std::string(name) + ":0.5");
            if (name == "dtw" && trial == 0) options.steps = Steps::asymmetric;
            std::vector<double> weights(data.size());
            for (double& weight : weights) weight = random.uniform(0.5, 2);
            std::vector<double> matrix;
            distance_matrix(data, data, options,
                            [&](auto rows) { matrix.insert(matrix.end(), rows.begin(), rows.end()); });
            const std::size_t k = 1 + random.below(5);
            CAPTURE(name, trial, k);

            const Clusters found =
                Clusterer(data, {.method = ClusterMethod::medoids, .restarts = 1, .series_weights = weights}, options)
                    .find(k);
            CHECK(clusters_in_use(found) == k);
            CHECK(values_of(found.centres) == values_of(data.select(found.medoids)));
            const double cost = medoids_cost(matrix, weights, found.medoids);
            double best_swap = infinity;
            for (std::size_t swap = 0; swap < k * data.size(); ++swap) {
                Numbers medoids = found.medoids;
                medoids[swap % k] = swap / k;
                best_swap = std::min(best_swap, medoids_cost(matrix, weights, medoids));
            }
            CHECK(best_swap == Approx(cost).epsilon(1e-10));
            if (name != "soft-dtw") CHECK(found.cost == Approx(cost).epsilon(1e-12));
        }
    }
}

TEST_CASE("duplicates leave no cluster empty, and count once") {
    // The last two are at a distance of 0.
    std::vector<std::vector<double>> all(200, {0.1, 0.7});
    all.insert(all.end(), {{5, 5}, {1, 1, 2}, {1, 2, 2}});
    const Dataset data = series_of(all);
    for (const ClusterMethod method : {ClusterMethod::means, ClusterMethod::medoids}) {
        Clusterer whole(data, {.method = method});
        CHECK(clusters_in_use(whole.find(3)) == 3);
        CHECK(whole.find(3).cost < 1e-20);
        CHECK_THROWS_WITH(whole.find(4), ContainsSubstring("k = 4 is more than the 3 distinct series"));
        CHECK_THROWS_AS(whole.find(0), UsageError);
        CHECK_THROWS_AS(whole.find(204), UsageError);
        CHECK(clusters_in_use(Clusterer(data, {.method = method, .sample = 5}).find(2)) == 2);
    }
    const Dataset three = series_of({{9}, {9}, {9}});
    CHECK(clusters_in_use(Clusterer(data, {.start = &three}).find(3)) == 3);
    const Dataset four = series_of({{9}, {9}, {9}, {9}});
    CHECK_THROWS_WITH(Clusterer(data, {.start = &four}).find(4), ContainsSubstring("the 3 distinct series"));
}

TEST_CASE("a pair with no path is named") {
    const Dataset data = series_of({{1, 2, 3}, {2, 2, 3}, std::vector(30, 1.0)});
    const Options options{.window = Window::parse("itakura")};
    CHECK_THROWS_WITH(Clusterer(data, {.method = ClusterMethod::medoids}, options).find(2),
                      ContainsSubstring("no path joins series 2"));
    CHECK_THROWS_WITH(Clusterer(data, {}, options).find(1), ContainsSubstring("no path joins series"));
    Clusterer means(data, {}, options);
    const Clusters found = means.find(2);
    CHECK(found.nearest[0].index == found.nearest[1].index);
    CHECK_FALSE(means.silhouette(found).value);
}

TEST_CASE("the silhouette is of the distances, and of a sample if there are many") {
    const Dataset data = series_of({{0}, {2}, {10}});
    Clusterer clusterer(data);
    const Clusters found = clusterer.find(2);
    CHECK(clusterer.silhouette(found, 2).sample == 2);
    const Silhouette whole = clusterer.silhouette(found);
    CHECK(whole.value.value_or(0) == Approx((96.0 / 100 + 60.0 / 64) / 3));
    CHECK(whole.sample == 0);
    CHECK_FALSE(clusterer.silhouette(clusterer.find(1)).value);
}

TEST_CASE("the adjusted Rand index has the values of scikit-learn's manual") {
    CHECK(adjusted_rand_index(Numbers{0, 0, 1, 1}, Numbers{1, 1, 0, 0}) == 1);
    CHECK(adjusted_rand_index(Numbers{0, 0, 1, 2}, Numbers{0, 0, 1, 1}).value_or(0) == Approx(4.0 / 7));
    CHECK(adjusted_rand_index(Numbers{0, 0, 0, 0}, Numbers{0, 1, 2, 3}) == 0);
    CHECK(adjusted_rand_index(Numbers{0, 0, 1, 1}, Numbers{0, 1, 0, 1}).value_or(0) == Approx(-0.5));
    CHECK_FALSE(adjusted_rand_index({}, {}));
    CHECK_THROWS_AS(adjusted_rand_index(Numbers{0}, Numbers{0, 1}), Error);
}
