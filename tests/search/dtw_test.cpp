#include "sketchwarp/dtw.hpp"

#include "elastic/point_cost.hpp"
#include "kernels/filters/lower_bounds.hpp"
#include "tests/support/agreement.hpp"
#include "tests/support/series.hpp"

namespace sketchwarp {
namespace {

using namespace testing;
using Values = std::vector<double>;

void check_everywhere(const Values& a, const Values& b, Window window, double cutoff, double expected) {
    for_each_kernel({.window = window}, [&](const Options& options) {
        CHECK(dtw({a}, {b}, options, cutoff) == expected);
        CHECK(dtw({b}, {a}, options, cutoff) == expected);
    });
}

void check_path(Series a, Series b, const Options& options, double distance) {
    const std::vector<PathStep> path = warping_path(a, b, options);
    const std::string_view name = options.measure.name();
    bool valid =
        path.front().i + path.front().j == 0 && path.back().i + 1 == a.length() && path.back().j + 1 == b.length();
    double total = path.front().cost;
    for (std::size_t s = 1; s < path.size(); ++s) {
        const std::size_t down = path[s].i - path[s - 1].i;
        const std::size_t right = path[s].j - path[s - 1].j;
        // A long step may cut a corner of the parallelogram.
        const bool may_stray = options.steps != Steps::symmetric1 && options.window.slope() > 0;
        valid = valid && down <= 1 && right <= (options.steps == Steps::asymmetric ? 2 : 1) && down + right > 0 &&
                (may_stray || in_region(path[s].i, path[s].j, a.length(), b.length(), options.window));
        total = name == "frechet" ? std::max(total, path[s].cost) : total + path[s].cost;
    }
    REQUIRE(valid);
    if (!name.starts_with("soft"))
        REQUIRE(total == Approx(distance).epsilon(1e-12).margin(name == "lcss" ? 1e-13 : 1e-300));
}

/// Whether only the steps or the window can make it infinite.
bool lacks_path(Series a, Series b, const Options& options) {
    const Values zeros(std::max(a.length(), b.length()));
    return std::isinf(defined_sum({std::span(zeros).first(a.length())}, {std::span(zeros).first(b.length())},
                                  {.window = options.window, .steps = options.steps}));
}

Values collect(const auto&... arguments) {
    Values all;
    distance_matrix(arguments...,
                    [&](std::span<const double> rows) { all.insert(all.end(), rows.begin(), rows.end()); });
    return all;
}

}  // namespace

TEST_CASE("small inputs that break other tools") {
    check_everywhere({0, 0, 0}, {1, 1, 1}, {}, 3, 3);
    check_everywhere({0, 0, 0}, {1, 1, 1}, {}, std::nextafter(3.0, 0.0), infinity);
    check_everywhere({0, 1, 0}, {0, 0, 1}, Window::of_radius(0), infinity, 2);
    check_everywhere({0, 1, 0}, {0, 0, 1}, Window::of_radius(1), infinity, 1);
    check_everywhere({0}, {100000}, {}, infinity, 1e10);
    check_everywhere({0, 1}, {0, 0, 0, 0, 0, 1}, Window::of_radius(0), infinity, 0);
}

TEST_CASE("an envelope does not start from 0") {
    const Values a{-1, -1, -1};
    const Values b{-3, -3, -3};
    Envelope envelope;
    envelope.enclose({a}, Band::of(Window::of_radius(1), 3, 3));
    double nearest = 0;
    CHECK(lb_keogh(envelope, {b}, PointCost<Cost::squared, 1>{}, infinity, &nearest) == 12);
}

TEST_CASE("a NaN is an error that names the series and the position") {
    CHECK_THROWS_WITH(dtw({Values{1, 2}}, {Values{1, NAN, 3}}), ContainsSubstring("series 1 has a NaN at position 1"));
    CHECK_THROWS_WITH(dtw({Values{}}, {Values{1}}), ContainsSubstring("series 0 has no points"));
}

TEST_CASE("the path of 1,500 zeros is the diagonal") {
    const Values zeros(1500);
    check_path({zeros}, {zeros}, {}, 0);
    CHECK(warping_path({zeros}, {zeros}).size() == 1500);
}

TEST_CASE("a pair's distance, cutoff and path follow the definition") {
    Random random(1);
    for (const Walks& walks : awkward_walks) {
        for (int trial = 0; trial < 90 * trials(); ++trial) {
            const std::size_t dimensions = 1 + random.below(3);
            const std::size_t most = trial % 5 < 3 ? 20 : trial % 5 == 3 ? 70 : 200;
            const std::size_t m = 1 + random.below(most);
            const Values first = walks.make(random, m, dimensions);
            const Values second = walks.make(random, random.chance(0.3) ? m : 1 + random.below(most), dimensions);
            const Series a{first, dimensions};
            const Series b{second, dimensions};
            Options options = random_options(random, walks);
            const Distance distance = Distance::of(options);
            const double defined = defined_distance(a, b, distance);
            INFO(walks.name << ", trial " << trial << ", " << distance.text() << ", window " << distance.window.text());
            const bool has_one_path = !options.independent || dimensions == 1;
            if (lacks_path(a, b, options)) {
                for_each_kernel(options, [&](const Options& chosen) {
                    REQUIRE_THROWS_WITH(dtw(a, b, chosen), ContainsSubstring("no path"));
                });
                if (has_one_path) REQUIRE_THROWS_WITH(warping_path(a, b, options), ContainsSubstring("no path"));
                continue;
            }
            if (overflows(defined, *options.cost)) {
                for_each_kernel(options, [&](const Options& chosen) {
                    REQUIRE_THROWS_WITH(dtw(a, b, chosen), ContainsSubstring("overflows"));
                });
                if (distance.is_plain_dtw() && has_one_path)
                    REQUIRE_THROWS_WITH(warping_path(a, b, options), ContainsSubstring("overflows"));
                continue;
            }
            // Near the top of a double, soft-DTW and a normalised path overflow before their definitions do.
            if (defined > 1e150 && !distance.is_plain_dtw() && walks.range > 1e150) continue;
            const double expected = dtw(a, b, options);
            REQUIRE(std::abs(expected - defined) <= allowed_error(a, b, distance));
            for_each_kernel(options, [&](const Options& chosen) {
                REQUIRE(dtw(a, b, chosen) == expected);
                REQUIRE(dtw(a, b, chosen, expected) == expected);
            });
            for (const Isa isa : supported_isas()) {
                options.isa = isa;
                INFO(name_of(isa));
                if (distance.is_symmetric()) REQUIRE(dtw(b, a, options, expected) == expected);
                REQUIRE(dtw(a, b, options, std::nextafter(expected, infinity)) == expected);
                if (expected > 0) REQUIRE(dtw(a, b, options, std::nextafter(expected, 0.0)) == infinity);
                if (has_one_path) check_path(a, b, options, expected);
            }
        }
    }
}

TEST_CASE("matrix and search follow the definition") {
    Random random(2);
    const std::string_view name = GENERATE(from_range(ElasticMeasure::names()));
    for (const Walks& walks : awkward_walks) {
        const std::size_t dimensions = 1 + random.below(3);
        Dataset data(dimensions);
        for (std::size_t left = 1 + random.below(80); left > 0; --left)
            data.add(walks.make(random, 1 + random.below(12), dimensions));
        Options options = random_options(random, walks, name);
        if (walks.whole && name == "dtw") options.cost = Cost::mean_abs;
        options.threads = 1 + random.below(2);
        const Distance defining = Distance::of(options);
        INFO(walks.name << ", " << defining.text() << ", window " << options.window.text());
        Values defined;
        for (std::size_t at = 0; at < data.size() * data.size(); ++at)
            defined.push_back(defined_distance(data[at / data.size()], data[at % data.size()], defining));
        if (walks.range > 1e150) {
            if (!defining.may_lack_path() && overflows(std::ranges::max(defined), *options.cost))
                REQUIRE_THROWS_WITH(collect(data, options), ContainsSubstring("overflows"));
            continue;
        }
        const Values expected = collect(data, data, options);
        for (std::size_t at = 0; at < defined.size(); ++at) {
            if (expected[at] != defined[at])
                REQUIRE(std::abs(expected[at] - defined[at]) <=
                        allowed_error(data[at / data.size()], data[at % data.size()], defining));
        }
        for_each_kernel(options, [&](const Options& chosen) {
            REQUIRE((collect(data, chosen) == expected));
            REQUIRE((collect(data, data, chosen) == expected));
        });
        for (const auto [distance, index] : Index(data, options).search(data[0], data.size()))
            REQUIRE(distance == expected[index]);
    }
}

TEST_CASE("a matrix with more pairs than 32 bits can count is streamed") {
    Dataset data;
    for (int i = 0; i < 70000; ++i) data.add(Values{static_cast<double>(i)});
    Values first_row;
    const auto take_one_row = [&](std::span<const double> rows) {
        first_row.assign(rows.begin(), rows.begin() + 70000);
        throw std::range_error("enough");
    };
    CHECK_THROWS_AS(distance_matrix(data, {}, take_one_row), std::range_error);
    CHECK(first_row.at(69999) == 69999.0 * 69999.0);
}

}  // namespace sketchwarp
