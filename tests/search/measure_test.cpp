// How measures are named and chosen. dtw_test.cpp and index_test.cpp hold each to its definition.
#include "sketchwarp/dtw.hpp"
#include "sketchwarp/error.hpp"
#include "sketchwarp/generate.hpp"
#include "tests/support/agreement.hpp"

namespace sketchwarp {

using namespace testing;

TEST_CASE("a measure reads back from its text, with its defaults filled in") {
    CHECK(ElasticMeasure::parse("dtw") == ElasticMeasure());
    CHECK(ElasticMeasure().text() == "dtw");
    CHECK(ElasticMeasure::parse(" ADTW ").text() == "adtw:1");
    CHECK(ElasticMeasure::parse("adtw: 1e-1").text() == "adtw:0.1");
    CHECK(ElasticMeasure::parse("adtw:-0").text() == "adtw:0");
    const ElasticMeasure measure = ElasticMeasure::parse("adtw:0.30000000000000004");
    CHECK(ElasticMeasure::parse(measure.text()) == measure);
}

TEST_CASE("a bad measure is refused with the cause") {
    CHECK_THROWS_WITH(ElasticMeasure::parse("adtv"), ContainsSubstring("the nearest is 'adtw'"));
    CHECK_THROWS_WITH(ElasticMeasure::parse("dtw:1"), ContainsSubstring("dtw has no use for ':1'"));
    CHECK_THROWS_WITH(ElasticMeasure::parse("adtw:1:2"), ContainsSubstring("adtw has no use for ':2'"));
    for (const char* text : {"adtw:", "adtw:-1", "adtw:nan", "adtw:inf", "adtw:one"})
        CHECK_THROWS_WITH(ElasticMeasure::parse(text),
                          ContainsSubstring("penalty of adtw must be a finite number, 0 or more"));
    CHECK_THROWS_AS(ElasticMeasure::parse(""), UsageError);
}

TEST_CASE("the default cost follows from the measure and from both kinds of series") {
    using enum Dataset::Kind;
    CHECK(Distance::of({}).cost == Cost::squared);
    CHECK(Distance::of({}, sketches, series).cost == Cost::mean_abs);
    CHECK(Distance::of({}, series, sketches).cost == Cost::mean_abs);
    CHECK(Distance::of({.cost = Cost::euclidean}, sketches).cost == Cost::euclidean);
    CHECK(Distance::of({.measure = ElasticMeasure::parse("adtw")}, sketches).cost == Cost::squared);
}

TEST_CASE("ADTW warps only where that saves more than its penalty, which is in the units of the cost") {
    // Two warping steps match the spikes for nothing. Straight through, they cost 2 each under mean-abs.
    const std::vector<double> a{0, 0, 1, 3, 0, 0, 0, 0};
    const std::vector<double> b{0, 0, 0, 0, 1, 3, 0, 0};
    for (const auto& [text, expected, steps] : {std::tuple("adtw:1.5", 3.0, 5U), std::tuple("adtw:2.5", 4.0, 4U)}) {
        const Options options{.cost = Cost::mean_abs, .measure = ElasticMeasure::parse(text)};
        const double distance = expected;
        for_each_kernel(options, [&](const Options& chosen) { CHECK(dtw({a, 2}, {b, 2}, chosen) == distance); });
        CHECK(warping_path({a, 2}, {b, 2}, options).size() == steps);
    }
}

TEST_CASE("a weight multiplies its channel's term, in the cost of a gap too") {
    // The points differ by (3, 2), and the second series' further point lies (4, 4) from ERP's g of 1.
    const std::vector<double> a{0, 0};
    const std::vector<double> b{3, 2, 5, 5};
    const auto check = [&](Options options, std::size_t points, double expected) {
        options.weights = {1, 4};
        const Series second{std::span(b).first(2 * points), 2};
        for_each_kernel(options, [&](const Options& chosen) { CHECK(dtw({a, 2}, second, chosen) == expected); });
    };
    check({.cost = Cost::squared}, 1, 9 + 4 * 4);
    check({.cost = Cost::euclidean}, 1, 5);
    check({.cost = Cost::mean_abs}, 1, (3 + 4 * 2) / 2.0);
    check({.cost = Cost::euclidean, .independent = true}, 1, 3 + 2 * 2);
    // Leaving all three points out is cheaper than a match: (1, 1), (2, 1) and (4, 4) from g.
    check({.cost = Cost::squared, .measure = ElasticMeasure::parse("erp:1")}, 2, (1 + 4) + (4 + 4) + (16 + 64));
}

TEST_CASE("an independent channel of weight 0 pays nothing for its steps") {
    const std::vector<double> a{5, 0, 7, 1, 9, 2};
    const std::vector<double> b{5, 0, 7, 1};
    CHECK(dtw({a, 2}, {b, 2}, {.measure = ElasticMeasure::parse("msm"), .independent = true, .weights = {0, 1}}) == 2);
}

TEST_CASE("a long step crosses a column that the parallelogram leaves empty") {
    const std::vector<double> a{0, 1};
    const std::vector<double> b{2, 9, 4};
    const Options options{.window = Window::parse("itakura"), .steps = Steps::asymmetric};
    CHECK(dtw({a, 1}, {b, 1}, options) == 4 + 9);
    CHECK(warping_path({a, 1}, {b, 1}, options).size() == 2);
}

TEST_CASE("a kernel that is for DTW alone says so") {
    const Dataset data = generate_sketches(3, 1);
    const Options options{.kernel = "lb-keogh", .measure = ElasticMeasure::parse("adtw")};
    const auto refusal = ContainsSubstring(options.kernel + " cannot compute adtw; use one of naive, ");
    CHECK_THROWS_WITH(Index(data, options), refusal);
    CHECK_THROWS_WITH(dtw(data[0], data[1], options), refusal);
    CHECK_THROWS_WITH(distance_matrix(data, options, [](std::span<const double>) {}), refusal);
}

}  // namespace sketchwarp
