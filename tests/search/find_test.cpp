#include "sketchwarp/subsequences/find.hpp"

#include <functional>
#include <numeric>

#include "sketchwarp/dtw.hpp"
#include "sketchwarp/error.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/series.hpp"
#include "tests/support/subsequences.hpp"

namespace sketchwarp {
namespace {

using namespace testing;

constexpr Walks gentle_walks{"gentle", -3, 6, 0.3, false};

Dataset dataset_of(const Values& values, std::size_t dimensions = 1) {
    Dataset data(dimensions);
    data.add(values);
    return data;
}

/// Feeds the recordings in pieces of random sizes up to `largest`. The time of point i is i / 2.
FindResult stream(const std::vector<Values>& recordings, const Dataset& patterns, const FindOptions& options,
                  Random& random, std::size_t largest) {
    const std::size_t dimensions = patterns.dimensions();
    Finder finder(patterns, options);
    for (const Values& recording : recordings) {
        for (std::size_t at = 0, length = recording.size() / dimensions; at < length;) {
            Values times(std::min(1 + random.below(largest), length - at));
            const Values piece(recording.data() + at * dimensions, recording.data() + (at + times.size()) * dimensions);
            for (double& time : times) time = 0.5 * at++;
            finder.add(piece, times);
        }
        finder.end_recording();
    }
    return std::move(finder).finish();
}

/// On each instruction set, with some k or cutoff, some threads and some way of cutting the stream.
void check_against_brute_force(const std::vector<Values>& recordings, const Dataset& patterns, FindOptions options,
                               Random& random) {
    const std::size_t dimensions = patterns.dimensions();
    std::vector<std::vector<Found>> candidates;
    for (const Series pattern : views_of(patterns)) candidates.push_back(every_candidate(recordings, pattern, options));
    const auto best = defined_matches(candidates[0], {.k = 40, .distance = options.distance}, dimensions);

    for (const Isa isa : supported_isas()) {
        options.distance.isa = isa;
        options.distance.threads = random.chance(0.7) ? 1 : 2 + random.below(2);
        options.keep_points = random.chance(0.5);
        options.k = std::array<std::optional<std::size_t>, 5>{{{}, 2, 7, 100, 5000}}[random.below(5)];
        options.cutoff.reset();
        if (!best.empty() && random.chance(0.3)) options.cutoff = std::get<0>(best[random.below(best.size())]);
        const std::size_t largest = std::array{3, 500, 20'000, 1'000'000}[random.below(4)];
        INFO(fmt::format("{}, {} threads, k {}, cutoff {}, pieces up to {}", name_of(isa), options.distance.threads,
                         options.k.value_or(0), options.cutoff.value_or(infinity), largest));

        const FindResult result = stream(recordings, patterns, options, random, largest);
        for (std::size_t pattern = 0; pattern < patterns.size(); ++pattern) {
            REQUIRE(found_in(result.matches[pattern]) == defined_matches(candidates[pattern], options, dimensions));
            REQUIRE(std::ranges::all_of(result.matches[pattern], [&](const Occurrence& match) {
                const double* const values = recordings[match.series].data();
                const Values points(values + match.start * dimensions, values + match.end * dimensions);
                return match.first_time == 0.5 * match.start && match.last_time == 0.5 * (match.end - 1) &&
                       match.points == (options.keep_points ? points : Values{});
            }));
        }
    }
}

/// Puts flat stretches, spikes, gaps and copies of the pattern into a recording, also at its ends.
void disturb(Values& recording, Series pattern, Random& random) {
    const std::size_t dimensions = pattern.dimensions;
    const std::size_t last_start = recording.size() / dimensions - pattern.length();
    for (std::size_t left = random.below(8); left > 0; --left) {
        const std::size_t start = random.chance(0.3) ? random.below(2) * last_start : random.below(last_start + 1);
        const std::span rest = std::span(recording).subspan(start * dimensions);
        const std::span some = rest.first(1 + random.below(std::min(rest.size(), 5 * pattern.values.size())));
        switch (random.below(4)) {
            case 0: std::ranges::fill(some, random.chance(0.5) ? double{some[0]} : pattern.values[0]); break;
            case 1: some.back() = random.chance(0.5) ? 1e30 : -1e9; break;
            case 2: std::ranges::fill(some.last(1 + some.size() / 16), random.chance(0.5) ? NAN : -INFINITY); break;
            default: std::ranges::copy(pattern.values, rest.begin());
        }
    }
}

FindOptions random_search(Random& random) {
    FindOptions options{.distance = {.cost = random_cost(random)}};
    if (random.chance(0.25)) {
        options.length = MatchLength::free;
    } else {
        options.znorm = random.chance(0.7);
        options.window = random_window(random);
    }
    return options;
}

std::string text_of(const FindOptions& options) {
    return fmt::format("{}, {}, window {}", Distance::of(options.distance).text(),
                       options.length == MatchLength::free ? "free" : (options.znorm == false ? "raw" : "znorm"),
                       options.window.value_or(Window{}).text());
}

}  // namespace

TEST_CASE("find gives brute force's matches in awkward recordings") {
    Random random(1);
    for (int trial = 0; trial < 130 * trials(); ++trial) {
        const Walks& walks = awkward_walks[trial % awkward_walks.size()];
        FindOptions options = random_search(random);
        // Only z-normalisation keeps the distances of these within a double, and their squares.
        if (walks.range > 1e150 || walks.range < 1e-150) options = {.window = random_window(random)};
        const std::size_t dimensions = random.chance(0.7) ? 1 : 2 + random.below(2);
        Dataset patterns(dimensions);
        patterns.add(walks.make(random, 1 + random.below(random.chance(0.2) ? 70 : 36), dimensions));
        if (random.chance(0.3)) patterns.add(walks.make(random, 1 + random.below(12), dimensions));
        std::vector<Values> recordings(1 + random.below(2));
        for (Values& recording : recordings) {
            recording = walks.make(random, 70 + random.below(500), dimensions);
            disturb(recording, patterns[0], random);
        }
        INFO(fmt::format("trial {}, {}, {} dimensions, {}", trial, walks.name, dimensions, text_of(options)));
        check_against_brute_force(recordings, patterns, options, random);
    }
}

TEST_CASE("find gives brute force's matches across the rounds of a long stream") {
    constexpr std::size_t length = 30'000;
    Random random(2);
    const std::vector<std::pair<const char*, std::function<double(double)>>> shapes{
        {"noise", [&](double) { return random.normal(); }},
        {"flat", [](double) { return 1; }},
        {"steps", [](double at) { return std::floor(at / 9000); }},
        {"periodic", [](double at) { return std::fmod(at, 7); }},
        {"ever better", [](double at) { return std::sin(at) + std::sin(at * 2.7) * (length - at) / length; }},
        {"ever nearer", [](double at) { return (length - at) / 1000; }},
        {"gaps", [&](double) { return random.chance(0.03) ? NAN : random.normal(); }}};
    for (int trial = 0; trial < 14 * trials(); ++trial) {
        const auto& [name, shape] = shapes[trial % shapes.size()];
        Values recording(length);
        for (std::size_t at = 0; at < length; ++at) recording[at] = shape(at);
        Values pattern(8 + random.below(2));
        for (std::size_t at = 0; at < pattern.size(); ++at) pattern[at] = std::sin(at);
        pattern[4] = 1;
        const FindOptions options =
            trial % 2 == 0 ? FindOptions{.znorm = random.chance(0.5)} : FindOptions{.length = MatchLength::free};
        INFO(fmt::format("trial {}, {}, {}", trial, name, text_of(options)));
        check_against_brute_force({recording}, dataset_of(pattern), options, random);
    }
}

TEST_CASE("long pieces, which are searched where they lie, give the matches of short ones") {
    Random random(8);
    const std::vector<Values> recordings{gentle_walks.make(random, 500'000, 1)};
    const Dataset patterns = dataset_of(gentle_walks.make(random, 16, 1));
    const FindOptions options{
        .k = 300, .length = GENERATE(MatchLength::fixed, MatchLength::free), .distance = {.threads = 1}};
    Finder finder(patterns, options);
    const std::span<const double> whole = recordings[0];
    for (const std::span piece : {whole.first(200'000), whole.subspan(200'000, 6000), whole.subspan(206'000)})
        finder.add(piece);
    const FindResult result = std::move(finder).finish();
    CHECK(found_in(result.matches[0]) == found_in(stream(recordings, patterns, options, random, 5000).matches[0]));
}

TEST_CASE("find gives brute force's matches for a long pattern") {
    Random random(3);
    for (int trial = 0; trial < 3 * trials(); ++trial) {
        const Dataset patterns = dataset_of(gentle_walks.make(random, 130 + random.below(170), 1));
        Values recording = gentle_walks.make(random, 900, 1);
        disturb(recording, patterns[0], random);
        INFO("trial " << trial);
        check_against_brute_force({recording}, patterns, {.znorm = trial % 3 > 0}, random);
    }
}

TEST_CASE("find takes every measure, with a fixed length") {
    Random random(4);
    for (int trial = 0; trial < 40 * trials(); ++trial) {
        FindOptions options{.znorm = random.chance(0.5), .distance = random_options(random, gentle_walks)};
        // Soft-DTW is only near its definition.
        if (options.distance.measure.name().starts_with("soft")) continue;
        options.window = options.distance.window;
        const std::size_t dimensions = 1 + random.below(2);
        const Dataset patterns = dataset_of(gentle_walks.make(random, 2 + random.below(20), dimensions), dimensions);
        INFO(fmt::format("trial {}, {} dimensions, {}", trial, dimensions, text_of(options)));
        check_against_brute_force({gentle_walks.make(random, 300, dimensions)}, patterns, options, random);
    }
}

TEST_CASE("a match's distance is that of dtw on the two cut-outs") {
    Random random(5);
    const Dataset recordings = dataset_of(gentle_walks.make(random, 400, 2), 2);
    const Dataset patterns = dataset_of(gentle_walks.make(random, 24, 2), 2);
    Options distance{.window = Window::parse("10%")};
    const bool is_free = GENERATE(false, true);
    if (is_free) distance.window = {};
    if (!is_free) distance.measure = ElasticMeasure::parse(GENERATE("dtw", "soft-dtw", "erp"));
    if (GENERATE(false, true)) distance.weights = {0.3, 2};

    const FindOptions options{.k = 3, .length = is_free ? MatchLength::free : MatchLength::fixed, .distance = distance};
    const FindResult result = find(recordings, patterns, options);
    REQUIRE(result.matches[0].size() == 3);
    for (const Occurrence& match : result.matches[0]) {
        const Series window{{recordings[0].point(match.start), recordings[0].point(match.end)}, 2};
        CHECK(match.distance == dtw({cut_out(patterns[0], !is_free), 2}, {cut_out(window, !is_free), 2}, distance));
        CHECK(std::isnan(match.first_time));
    }
}

TEST_CASE("gaps are counted once, wherever the pieces end") {
    Random random(6);
    Values recording(20'000, 1);
    std::fill(&recording[8000], &recording[17'000], NAN);
    recording.front() = recording.back() = INFINITY;
    const FindResult result = stream({recording, recording}, dataset_of({1, 2}), {}, random, GENERATE(2, 50'000));
    CHECK(result.points == 40'000);
    CHECK(result.gaps == 6);
    CHECK(result.points_in_gaps == 2 * 9002);
}

TEST_CASE("find tells its progress, and stops if that throws") {
    Random random(7);
    const Dataset recordings = dataset_of(gentle_walks.make(random, 20'000, 1));
    const Dataset patterns = dataset_of(gentle_walks.make(random, 16, 1));
    const FindOptions options{.length = GENERATE(MatchLength::fixed, MatchLength::free), .distance = {.threads = 1}};
    std::vector<std::size_t> told;
    find(recordings, patterns, options, [&](std::size_t done, std::size_t) { told.push_back(done); });
    CHECK(std::ranges::is_sorted(told));
    CHECK(told.front() < 20'000);
    CHECK(told.back() == 20'000);
    CHECK_THROWS_WITH(find(recordings, patterns, options, [](std::size_t, std::size_t) { throw Error("stop"); }),
                      "stop");
}

TEST_CASE("find refuses what means nothing") {
    const Dataset three = dataset_of({1, 2, 3});
    CHECK_THROWS_WITH(find(dataset_of({1, 2}), three), ContainsSubstring("the longest recording has only 2"));
    CHECK_THROWS_WITH(find(dataset_of({1, 2}, 2), three), ContainsSubstring("mismatched dimensions"));
    CHECK_THROWS_WITH(find(dataset_of({1e200, 1e200, 1e200}), three, {.znorm = false}), ContainsSubstring("overflows"));
    CHECK_THROWS_WITH(Finder(three, {}).add(Values(3), Values(2)), "there are 2 times for 3 points");

    constexpr MatchLength free = MatchLength::free;
    for (const FindOptions& options :
         std::vector<FindOptions>{{.k = 0},
                                  {.cutoff = -1},
                                  {.distance = {.weights = {1, 2}}},
                                  {.length = free, .znorm = true},
                                  {.length = free, .window = Window::of_radius(3)},
                                  {.length = free, .distance = {.measure = ElasticMeasure::parse("msm")}},
                                  {.length = free, .distance = {.steps = Steps::symmetric2}},
                                  {.length = free, .distance = {.normalised = true}},
                                  {.length = free, .distance = {.independent = true}}})
        CHECK_THROWS_AS(Finder(three, options), UsageError);
}

}  // namespace sketchwarp
