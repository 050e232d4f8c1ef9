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

void check_tuning(const Dataset& data, const Grid& grid, const Options& options) {
    const Classes classes = classes_of_references(data);
    const Tuning tuning = tune(data, grid, options);
    REQUIRE(tuning.trials.size() == grid.windows.size() * grid.ks.size());
    for (const Trial& trial : tuning.trials) {
        const auto others = plain_searches(data, {options.measure, *options.cost, trial.window});
        std::size_t errors = 0;
        for (std::size_t i = 0; i < data.size(); ++i)
            errors += winner(std::span(others[i]).first(trial.k), classes, grid.vote) != classes.of[i];
        CAPTURE(trial.window.text(), trial.k);
        REQUIRE(trial.errors == errors);
    }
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
