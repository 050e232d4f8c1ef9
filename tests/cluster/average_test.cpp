#include "sketchwarp/cluster/average.hpp"

#include "sketchwarp/dtw.hpp"
#include "sketchwarp/error.hpp"
#include "tests/cluster/support.hpp"

using namespace sketchwarp;
using namespace sketchwarp::testing;

namespace {

using Links = std::vector<std::pair<std::size_t, std::size_t>>;

/// From the whole matrix, with the centre's points as rows. A tie goes to the diagonal, and then to the row above.
Links plain_path(Series centre, Series series, const Options& options) {
    const int m = static_cast<int>(centre.length());
    const int n = static_cast<int>(series.length());
    const int radius = static_cast<int>(options.window.radius(m, n));
    std::vector cells(m + 1, std::vector(n + 1, infinity));
    cells[0][0] = 0;
    for (int i = 1; i <= m; ++i) {
        for (int j = 1; j <= n; ++j) {
            if (j - i < -radius - std::max(0, m - n) || j - i > radius + std::max(0, n - m)) continue;
            double cost = 0;
            for (std::size_t d = 0; d < series.dimensions; ++d) {
                const double gap = centre.point(i - 1)[d] - series.point(j - 1)[d];
                cost += (options.weights.empty() ? 1 : options.weights[d]) * gap * gap;
            }
            cells[i][j] = cost + std::min({cells[i - 1][j - 1], cells[i - 1][j], cells[i][j - 1]});
        }
    }
    Links links;
    for (int i = m, j = n; i > 0;) {
        links.emplace_back(i - 1, j - 1);
        const std::array before{cells[i - 1][j - 1], cells[i - 1][j], cells[i][j - 1]};
        const auto from = std::ranges::min_element(before) - before.begin();
        i -= from != 2 ? 1 : 0;
        j -= from != 1 ? 1 : 0;
    }
    return links;
}

Links library_path(Series centre, Series series, const Options& options) {
    Links links;
    for (const PathStep& step : warping_path(series, centre, options)) links.emplace_back(step.j, step.i);
    return links;
}

std::vector<double> plain_round(const Dataset& data, Series centre, std::span<const double> weights,
                                const Options& options, decltype(plain_path) path_of = plain_path) {
    std::vector<double> sums(centre.values.size());
    std::vector<double> counts(centre.length());
    for (std::size_t s = 0; s < data.size(); ++s) {
        const double weight = weights.empty() ? 1 : weights[s];
        for (const auto& [i, j] : path_of(centre, data[s], options)) {
            counts[i] += weight;
            for (std::size_t d = 0; d < centre.dimensions; ++d)
                sums[i * centre.dimensions + d] += weight * data[s].point(j)[d];
        }
    }
    for (std::size_t at = 0; at < sums.size(); ++at) sums[at] /= counts[at / centre.dimensions];
    return sums;
}

double largest_gap(const std::vector<double>& a, const std::vector<double>& b) {
    REQUIRE(a.size() == b.size());
    double gap = 0;
    for (std::size_t at = 0; at < a.size(); ++at) gap = std::max(gap, std::abs(a[at] - b[at]));
    return gap;
}

}  // namespace

TEST_CASE("a round is that of a plain DBA, with the same bits on every machine") {
    Random random(1);
    for (int trial = 0; trial < 120 * trials(); ++trial) {
        const Walks& walks = trial % 2 == 0 ? smooth_walks : tied_walks;
        const std::size_t dimensions = 1 + random.below(4);
        const std::size_t shortest = 1 + random.below(20);
        const Dataset data =
            some_walks(random, walks, 1 + random.below(20), shortest, shortest + 20 * random.below(2), dimensions);
        const Dataset start = some_walks(random, walks, 1, 1, 30, dimensions);
        Options options{.window = random_window(random)};
        // The roots of these weights are exact, so they break no tie.
        for (std::size_t d = 0; trial % 3 == 0 && d < dimensions; ++d)
            options.weights.push_back(std::array{4.0, 0.25, 0.0}[random.below(d == 0 ? 2 : 3)]);
        std::vector<double> weights;
        for (std::size_t s = 0; trial % 5 == 0 && s < data.size(); ++s)
            weights.push_back(s % 3 == 1 ? 0 : random.uniform(0.1, 3));
        CAPTURE(trial, options.window.text());

        const AverageOptions how{.given_start = start[0], .rounds = 1, .series_weights = weights};
        const Average found = average(data, how, options);
        CHECK(largest_gap(values_of(found.centre), plain_round(data, start[0], weights, options)) < 1e-12);
        double cost = 0;
        for (std::size_t s = 0; s < data.size(); ++s)
            cost += (weights.empty() ? 1 : weights[s]) * dtw(data[s], found.centre[0], options);
        CHECK(found.cost == cost);
        for (const Options& machine : on_every_machine(options))
            CHECK(values_of(average(data, how, machine).centre) == values_of(found.centre));
    }
}

TEST_CASE("parallelograms, and pairs too long for the lanes, have the paths of the pair engines") {
    Random random(2);
    const auto check = [](const Dataset& data, const Options& options, std::size_t machines) {
        const std::vector<double> expected = plain_round(data, data[0], {}, options, library_path);
        const std::vector<Options> all = on_every_machine(options);
        for (const Options& machine : std::span(all).last(std::min(machines, all.size())))
            CHECK(largest_gap(values_of(average(data, {.given_start = data[0], .rounds = 1}, machine).centre),
                              expected) < 1e-12);
    };
    for (const char* window : {"itakura", "itakura:3.5"})
        check(some_walks(random, smooth_walks, 13, 25, 34, 2), {.window = Window::parse(window)}, 4);

    Dataset mixed = some_walks(random, smooth_walks, 2, 4100, 4110);
    mixed.add(smooth_walks.make(random, 50, 1));
    check(mixed, {}, 1);

    const Dataset unequal = series_of({std::vector(30, 1.0), {1, 2, 3}});
    CHECK_THROWS_WITH(average(unequal, {.given_start = unequal[0]}, {.window = Window::parse("itakura")}),
                      ContainsSubstring("no path joins series 1, of 3 points, and a centre of 30"));
}

TEST_CASE("the sums of many shares do not depend on the threads") {
    Random random(3);
    const Dataset data = some_walks(random, smooth_walks, 150, 120, 130);
    const AverageOptions how{.start = AverageStart::mean, .rounds = 1};
    const Average start = average(data, {.start = AverageStart::mean, .rounds = 0});
    const std::vector<double> found = values_of(average(data, how).centre);
    CHECK(largest_gap(found, plain_round(data, start.centre[0], {}, {})) < 1e-12);
    for (const Options& machine : on_every_machine({})) CHECK(values_of(average(data, how, machine).centre) == found);
}

TEST_CASE("the start is the medoid or the mean, stretched to the length") {
    const Dataset data = series_of({{0, 0}, {1, 3}, {2, 3, 4, 5}, {9, 9, 9, 9}});
    CHECK(values_of(average(data, {.rounds = 0}).centre) == std::vector<double>{2, 3, 4, 5});
    CHECK(values_of(average(data, {.length = 3, .rounds = 0}).centre) == std::vector<double>{2, 3.5, 5});
    CHECK(values_of(average(data, {.start = AverageStart::mean, .rounds = 0}).centre) == std::vector{3.0, 3.625, 4.25});
    const std::vector<double> weights{100, 1, 1, 1};
    CHECK(values_of(average(data, {.rounds = 0, .series_weights = weights}).centre) == std::vector<double>{0, 0});
}

TEST_CASE("the cost never rises, and the centre comes to rest") {
    Random random(4);
    const Dataset data = some_walks(random, smooth_walks, 12, 15, 25);
    const Average last = average(data, {.rounds = 1000});
    REQUIRE(last.rounds > 1);
    REQUIRE(last.rounds < 100);
    CHECK(average(data, {.given_start = last.centre[0]}).rounds == 0);
    for (std::size_t rounds = 0; rounds < last.rounds; ++rounds)
        CHECK(average(data, {.rounds = rounds + 1}).cost < average(data, {.rounds = rounds}).cost);
}

TEST_CASE("a stroke starts where most of the sketches start one") {
    Dataset sketches(2, Dataset::Kind::sketches);
    using Flags = std::vector<std::uint8_t>;
    sketches.add(std::vector<double>{0, 0, 10, 0, 50, 50, 60, 50}, "a", Flags{1, 1, 0, 0});
    sketches.add(std::vector<double>{0, 1, 10, 1, 50, 51, 60, 51}, "a", Flags{1, 0, 1, 0});
    sketches.add(std::vector<double>{0, 2, 0, 2, 10, 2, 50, 52, 60, 52}, "a", Flags{1, 0, 0, 1, 0});
    const Dataset centre = average(sketches, {.given_start = sketches[0]}).centre;
    CHECK(std::ranges::equal(centre.stroke_starts(0), Flags{1, 0, 1, 0}));
    CHECK(centre.label(0) == "a");
}

TEST_CASE("what makes no sense for an average is refused") {
    const Dataset data = series_of({{1, 2}, {3, 4}});
    for (const Options& options : {Options{.cost = Cost::mean_abs}, Options{.measure = ElasticMeasure::parse("msm")},
                                   Options{.steps = Steps::symmetric2}, Options{.normalised = true},
                                   Options{.independent = true}, Options{.weights = {1, 2}}})
        CHECK_THROWS_AS(average(data, {}, options), UsageError);
    for (const std::vector<double>& weights : std::vector<std::vector<double>>{{1}, {0, 0}, {1, -1}, {1, NAN}})
        CHECK_THROWS_AS(average(data, {.series_weights = weights}), UsageError);
    CHECK_THROWS_AS(average(data, {.length = 0}), UsageError);
    CHECK_THROWS_WITH(average(Dataset()), "there are no series");
    CHECK_THROWS_WITH(average(series_of({{1e200}, {-1e200}})), ContainsSubstring("too large"));
    CHECK_THROWS_WITH(average_classes(data), ContainsSubstring("series 0 has no label"));
}
