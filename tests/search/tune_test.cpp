#include "sketchwarp/tune.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/series.hpp"

namespace sketchwarp {
namespace {

using namespace testing;
using Values = std::vector<double>;

/// Either tenths, whose sums often tie or differ in their last bit, or smooth bumps, whose best paths stray.
Dataset labelled_series(Random& random, bool tenths, bool equal_lengths, std::size_t dimensions) {
    Dataset data(dimensions);
    const std::size_t longest = tenths ? 4 : 24;
    for (std::size_t count = 5 + random.below(35); count > 0; --count) {
        const double phase = random.uniform(0, 6);
        Values values((equal_lengths ? longest : 1 + random.below(longest)) * dimensions);
        for (std::size_t i = 0; i < values.size(); ++i) {
            values[i] = tenths ? random.below(4) / 10.0 : std::sin(phase + 0.3 * i) + 0.1 * random.normal();
        }
        data.add(values, std::to_string(random.below(3)));
    }
    return data;
}

/// For each series, all the others by their undivided sums.
std::vector<std::vector<Neighbour>> plain_searches(const Dataset& data, const Distance& distance) {
    std::vector<std::vector<Neighbour>> others(data.size());
    for (std::size_t i = 0; i < data.size(); ++i) {
        for (std::size_t j = 0; j < data.size(); ++j) {
            if (j != i) others[i].push_back({defined_sum(data[i], data[j], distance), j});
        }
        std::ranges::sort(others[i]);
    }
    return others;
}

/// Weights that are powers of four scale the values exactly, under every cost.
Dataset weighted(const Dataset& data, const Distance& distance) {
    Dataset result(data.dimensions());
    for (std::size_t i = 0; i < data.size(); ++i) {
        Values values(data[i].values.begin(), data[i].values.end());
        for (std::size_t at = 0; at < values.size() && !distance.weights.empty(); ++at) {
            const double weight = distance.weights[at % data.dimensions()];
            values[at] *= distance.cost == Cost::mean_abs ? weight : std::sqrt(weight);
        }
        result.add(values);
    }
    return result;
}

void check_tuning(const Dataset& data, const Grid& grid, Options options) {
    const Classes classes = classes_of_references(data);
    const Tuning tuning = tune(data, grid, options);
    REQUIRE(tuning.trials.size() ==
            std::max<std::size_t>(grid.measures.size(), 1) * grid.windows.size() * grid.ks.size());
    for (const Trial& trial : tuning.trials) {
        if (!grid.measures.empty()) options.measure = trial.measure;
        options.window = trial.window;
        const Distance distance = Distance::of(options);
        const auto others = plain_searches(weighted(data, distance), distance);
        std::size_t errors = 0;
        for (std::size_t i = 0; i < data.size(); ++i) {
            errors += std::isinf(others[i][0].distance) ||
                      winner(std::span(others[i]).first(trial.k), classes, grid.vote) != classes.of[i];
        }
        CAPTURE(distance.text(), trial.window.text(), trial.k);
        REQUIRE(trial.errors == errors);
        REQUIRE(tuning.best.errors <= errors);
    }
}

Grid small_grid(bool with_parallelograms) {
    Grid grid{.windows = {}, .ks = {1, 3}};
    for (const char* text : {"itakura:3", "2", "none", "0", "itakura:1.5", "5"}) {
        if (const Window window = Window::parse(text); with_parallelograms || window.slope() == 0)
            grid.windows.push_back(window);
    }
    return grid;
}

}  // namespace

TEST_CASE("tune counts the errors that a plain search at each window would") {
    const Cost cost = GENERATE(Cost::mean_abs, Cost::squared, Cost::euclidean);
    const Vote vote = GENERATE(Vote::majority, Vote::weighted);
    Random random(5 + 2 * static_cast<int>(cost) + static_cast<int>(vote));
    for (std::size_t dimensions = 1; dimensions <= 7; ++dimensions) {
        for (int round = 0; round < 6; ++round) {
            const Dataset data = labelled_series(random, round % 4 > 0, random.chance(0.5), dimensions);
            Grid grid{.windows = {Window()}, .ks = {1, 2 + random.below(3)}, .vote = vote};
            const bool percentages = random.chance(0.5);
            for (const int width : {9, 0, 1, 2, 5}) {
                grid.windows.push_back(percentages ? Window::parse(std::to_string(7 * width) + "%")
                                                   : Window::of_radius(width));
            }
            const ElasticMeasure measure =
                round < 4 ? ElasticMeasure() : random_measure(random, awkward_walks[5], "adtw");
            CAPTURE(name_of(cost), name_of(vote), measure.text(), dimensions, round);
            check_tuning(data, grid, {.cost = cost, .threads = 1 + random.below(2), .measure = measure});
        }
    }
}

TEST_CASE("tune counts the errors of plain searches under every measure and option") {
    Random random(8);
    for (const std::string_view name : ElasticMeasure::names()) {
        const bool counts = name == "lcss" || name == "edr";
        const bool is_sum = !counts && name != "frechet" && name != "soft-dtw-divergence";
        for (int round = 0; round < 4; ++round) {
            // Soft-DTW is not defined to the last bit, so it gets no ties.
            const Dataset data =
                labelled_series(random, !name.starts_with("soft") && random.chance(0.5), random.chance(0.5), 2);
            Options options{.cost = random_cost(random), .normalised = round == 1 && is_sum, .independent = round == 2};
            Grid grid = small_grid(!counts && name != "erp");
            const auto candidates = ElasticMeasure::candidates(name, data, options);
            grid.measures = {candidates.front()};
            if (round == 3) {
                options.weights = {4, 0.25};
                // The oracle scales the values about 0, which must then be ERP's g.
                if (name == "erp") grid.measures = {ElasticMeasure::parse("erp:0")};
            } else if (candidates.size() > 1) {
                grid.measures.push_back(candidates[candidates.size() / 2]);
            }
            check_tuning(data, grid, options);
        }
    }
}

TEST_CASE("tune counts the errors of plain searches under every step pattern") {
    Random random(9);
    for (int steps = 1; steps <= static_cast<int>(Steps::symmetricP2); ++steps) {
        for (const bool equal_lengths : {false, true}) {
            check_tuning(labelled_series(random, random.chance(0.5), equal_lengths, 1), small_grid(true),
                         {.steps = static_cast<Steps>(steps), .normalised = random.chance(0.5)});
        }
    }
}

TEST_CASE("the parameters to try follow the weights, and ERP's g the level of the data") {
    // The channels have deviations of 1 and 100, and the first a mean of 1,000.
    Dataset data(2);
    data.add(Values{999, -100, 1001, 100});
    const auto greatest = [&](const char* name, const Options& options) {
        return ElasticMeasure::candidates(name, data, options).back().parameter(0);
    };
    CHECK(greatest("msm", {}) == 1000);
    CHECK(greatest("msm", {.weights = {4, 0}}) == 20);
    CHECK(greatest("msm", {.independent = true, .weights = {9, 1e-4}}) == 20);
    CHECK(greatest("erp", {.weights = {1, 0}}) == 1001);
}

TEST_CASE("tune gives each measure its own cost, and keeps their order") {
    Random random(10);
    const Dataset data = labelled_series(random, false, true, 2);
    Grid grid = small_grid(false);
    grid.measures = {ElasticMeasure::parse("msm:0.1"), ElasticMeasure()};
    check_tuning(data, grid, {});
    grid.measures.push_back(grid.measures.front());
    const Tuning tuning = tune(data, grid);
    CHECK(tuning.trials.front().measure == grid.measures[0]);
    CHECK(tuning.trials.back().measure == grid.measures[1]);
}

TEST_CASE("tune tries a repeated window once") {
    Random random(6);
    const Grid grid{.windows = {Window::of_radius(3), Window(), Window::of_radius(3)}};
    CHECK(tune(labelled_series(random, false, true, 1), grid).trials.size() == 2);
}

TEST_CASE("tune picks the narrowest of the best windows, then the least k") {
    // The classes differ by a spike's height. Its place differs by 2 within a class, and by 0 between them.
    Dataset data;
    for (const std::size_t place : {2, 4}) {
        for (const double height : {5.0, 6.0}) {
            Values values(10);
            values[place] = height;
            data.add(values, std::to_string(height));
        }
    }
    const Tuning tuning = tune(data, {.ks = {2, 1}, .vote = Vote::weighted});
    CHECK(tuning.best.window.text() == "11%");
    CHECK(tuning.best.k == 1);
    CHECK(tuning.best.errors == 0);
    CHECK(tuning.trials.front().errors == 4);
    CHECK_THROWS_WITH(tune(data, {.ks = {4}}), ContainsSubstring("3 other references"));

    data.add(Values(100), "long");
    CHECK_THROWS_WITH(tune(data, {.windows = {Window::of_radius(5), Window::parse("10%")}}),
                      ContainsSubstring("not both"));
}

}  // namespace sketchwarp
