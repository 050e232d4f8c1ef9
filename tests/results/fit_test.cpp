#include "results/fit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "core/random.hpp"
#include "tests/support/catch.hpp"

namespace sketchwarp::results {
namespace {

using Law = std::function<double(double)>;

double square(double x) { return x * x; }
double cube(double x) { return x * x * x; }

/// A curve whose theory is the square of the length, with five repetitions of each point.
struct Synthetic {
    Law seconds;
    /// Without it, nothing is counted.
    Law cells{};
    bool is_bound = false;
    /// The standard deviation of the logarithm of a time.
    double noise = 0;
    std::uint64_t seed = 1;
    Law theory = square;
    std::vector<double> lengths{256, 384, 512, 768, 1024};
    int abandoned = 0;

    Row fit(const char* measure = "seconds") const {
        Random random(seed);
        MeasuredSweep sweep{.variables = {"length"}, .varied = {"length"}};
        for (const double length : lengths) {
            Row row{
                {"length", length}, {"theory_seconds", theory(length)}, {"bounds", is_bound ? "seconds cells" : ""}};
            row.set("abandoned", abandoned);
            if (cells) row.merge({{"cells", cells(length)}, {"theory_cells", theory(length)}});
            Sample& sample = sweep.samples.emplace_back();
            for (int repetition = 0; repetition < 5; ++repetition) {
                row.set("seconds", 1e-9 * seconds(length) * std::exp(noise * random.normal()));
                sample.rows.push_back(row);
            }
        }
        return where(fit_exponents(sweep, {}), {{"measure", measure}}).at(0);
    }

    std::string verdict(const char* measure = "seconds") const { return fit(measure).text("verdict"); }
};

/// With counts and without, as a tight theory and as a worst case.
Synthetic every_way(Law seconds) {
    const bool counts = GENERATE(true, false);
    return {std::move(seconds), counts ? Law(square) : Law(), GENERATE(false, true)};
}

}  // namespace

TEST_CASE("Student's t has its tabulated values") {
    const auto [freedom, value] = GENERATE(table<std::size_t, double>(
        {{1, 12.7062}, {2, 4.3027}, {3, 3.1824}, {4, 2.7764}, {9, 2.2622}, {30, 2.0423}, {1000, 1.9623}}));
    CHECK(student_t95(freedom) == Approx(value).margin(1e-4));
}

TEST_CASE("least squares gives the published line through Anscombe's first set") {
    const std::vector<std::vector<double>> columns{{10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5}, std::vector(11, 1.0)};
    const std::array y{8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68};
    const std::vector<Estimate> line = least_squares(columns, y);
    CHECK(line.at(0).value == Approx(0.5001).margin(1e-4));
    CHECK(line.at(1).value == Approx(3.0001).margin(1e-4));
    CHECK(line.at(0).high - line.at(0).value == Approx(0.1179 * 2.2622).margin(1e-3));
    CHECK(least_squares(std::vector{columns[0], columns[0]}, y).empty());
}

TEST_CASE("the interval of a slope holds the truth 19 times in 20") {
    Random random(7);
    const std::vector<std::vector<double>> columns{{1, 2, 3, 4, 5}, std::vector(5, 1.0)};
    int held = 0;
    for (int trial = 0; trial < 2000; ++trial) {
        std::vector<double> y = columns[0];
        for (double& value : y) value = 2 * value + random.normal();
        const Estimate slope = least_squares(columns, y).at(0);
        held += slope.low <= 2 && 2 <= slope.high ? 1 : 0;
    }
    CHECK(held == Approx(1900).margin(35));
}

TEST_CASE("a matrix that outgrows the cache agrees, and the time of a cell is told apart") {
    // Each has the exponent 2.32. A cell grows dearer all along, over the last two steps, or over the first two.
    const auto [from, to, power] =
        GENERATE(table<double, double, double>({{256, 1024, 0.32}, {512, 1024, 0.617}, {256, 512, 0.665}}));
    const Synthetic curve = every_way(
        [from = from, to = to, power = power](double x) { return x * x * std::pow(std::clamp(x, from, to), power); });
    CHECK(curve.fit().number("exponent") == Approx(2.32).margin(0.02));
    CHECK(curve.verdict() == "agrees");
    CHECK(curve.fit().number("unit_time_ratio") == Approx(std::pow(to / from, power)).margin(1e-3));
}

TEST_CASE("one jump in the time of a cell is a constant factor, however large") {
    const double at = GENERATE(384, 512, 768, 1024);
    const double factor = GENERATE(3, 20);
    const Synthetic curve = every_way([=](double x) { return x * x * (x < at ? 1 : factor); });
    CHECK(curve.fit().includes(
        {{"verdict", "agrees"}, {"jump_at", at}, {"jump_ratio", factor}, {"unit_time_ratio", factor}}));
}

TEST_CASE("cubic time disagrees, whether it counts nothing or only its square") {
    CHECK(every_way(cube).verdict() == "disagrees");
}

TEST_CASE("cubic time disagrees beside a square term, or with a jump") {
    const Law law = GENERATE(Law([](double x) { return x * x * (x + 100); }),
                             Law([](double x) { return cube(x) * (x < 700 ? 1 : 1.5); }));
    Synthetic curve = every_way(law);
    CHECK(curve.verdict() == "disagrees");
    // Through three points, any bend makes the interval wide.
    curve.lengths = {256, 512, 1024};
    CHECK(curve.verdict() == "disagrees");
}

TEST_CASE("noise may withhold a verdict, but all but never gives the wrong one") {
    const double noise = GENERATE(0.05, 0.15, 0.3);
    const bool is_cubic = GENERATE(false, true);
    Synthetic curve = every_way(is_cubic ? cube : square);
    curve.noise = noise;
    std::map<std::string, int> verdicts;
    for (curve.seed = 0; curve.seed < 200; ++curve.seed) ++verdicts[curve.verdict()];
    CHECK((is_cubic ? verdicts["agrees"] + verdicts["below the bound"] : verdicts["disagrees"]) <=
          (noise < 0.3 ? 0 : 4));
    if (noise < 0.1) CHECK(verdicts["too noisy"] == 0);
    if (noise > 0.2) CHECK(verdicts["too noisy"] > 0);
}

TEST_CASE("a logarithm shows in a count, but in a time only as a dearer cell") {
    const Law law = [](double x) { return x * x * std::log2(x); };
    CHECK(Synthetic{law}.fit().includes({{"verdict", "agrees"}, {"unit_time_ratio", 1.25}}));
    const Synthetic counted{.seconds = law, .cells = law, .lengths = {16, 32, 64, 128, 256}};
    CHECK(counted.verdict("cells") == "disagrees");
    CHECK(counted.verdict("seconds") == "disagrees");
}

TEST_CASE("a count is exact, and never too noisy") {
    Random random(3);
    for (int trial = 0; trial < 50; ++trial) {
        const Row fit = Synthetic{square, [&](double x) { return x * x * std::exp(random.normal()); }}.fit("cells");
        CHECK(fit.text("verdict") != "too noisy");
        CHECK(fit.text("low") == fit.text("high"));
    }
    const Synthetic two_points{.seconds = square, .cells = square, .lengths = {10, 20}};
    CHECK(two_points.verdict("cells") == "agrees");
    CHECK(two_points.verdict("seconds") == "too noisy");
}

TEST_CASE("less growth than theory is allowed only under a worst case") {
    const Synthetic curve = every_way([](double x) { return x; });
    CHECK(curve.verdict() == (curve.is_bound ? "below the bound" : "disagrees"));
}

TEST_CASE("work may rise under a flat worst case, as long as it stays under it") {
    const Law rising = [](double x) { return x; };
    Synthetic curve{.seconds = rising, .cells = rising, .is_bound = true, .theory = [](double) { return 2000; }};
    CHECK(curve.verdict("cells") == "below the bound");
    CHECK(curve.verdict("seconds") == "below the bound");
    curve.seconds = square;
    CHECK(curve.verdict("seconds") == "disagrees");
    curve.theory = [](double) { return 100; };
    CHECK(curve.verdict("cells") == "disagrees");
}

TEST_CASE("a flat curve agrees with a flat worst case") {
    const auto [power, verdict] = GENERATE(table<double, std::string>(
        {{-0.3, "below the bound"}, {-0.1, "agrees"}, {0.1, "agrees"}, {0.3, "below the bound"}}));
    const Synthetic curve{.seconds = [power = power](double x) { return std::pow(x, power); },
                          .is_bound = true,
                          .theory = [](double) { return 2000; }};
    CHECK(curve.verdict() == verdict);
}

TEST_CASE("a forgiven jump that lifts the exponent above the theory's is not below the bound") {
    const Synthetic curve{
        .seconds = [](double x) { return x < 700 ? 1 : 3; }, .is_bound = true, .theory = [](double) { return 2000; }};
    CHECK(curve.fit().includes({{"verdict", "agrees"}, {"jump_at", 768}}));
}

TEST_CASE("a cell has no known time if pairs were abandoned and nothing was counted") {
    Synthetic curve{.seconds = [](double x) { return x; }, .is_bound = true, .abandoned = 5};
    CHECK(curve.fit().text("unit_time_ratio").empty());
    curve.cells = square;
    CHECK(curve.fit().number("unit_time_ratio") == 0.25);
}

TEST_CASE("a point that has no time is left out of the fit") {
    const Synthetic curve{[](double x) { return x == 256 ? NAN : x * x; }};
    CHECK(curve.fit().includes({{"points", 4}, {"exponent", 2}, {"verdict", "agrees"}}));
}

TEST_CASE("the joint model recovers the coefficients that made its times") {
    // Under a window of 0 there is only the diagonal, which either column may say.
    const std::string column = GENERATE("", "band_cells", "theory_cells");
    MeasuredSweep sweep{.kind = "search", .variables = {"kernel", "N", "length", "k"}};
    for (int i = 0; i < 18; ++i) {
        const double references = 100 << i % 3;
        const double length = 4 << i / 3 % 2;
        const double k = 1 << 3 * (i / 6);
        const double cells = column.empty() ? length * length : length;
        const double seconds = 2e-9 * references * cells + 5e-9 * references * std::log2(k) + 1e-6;
        sweep.samples.push_back({{Row{{"kernel", "naive"},
                                      {"N", references},
                                      {"mean_m", length},
                                      {"mean_n", length},
                                      {"k", k},
                                      {"query_count", 3},
                                      {"window", column.empty() ? "none" : "0"},
                                      {column, column == "band_cells" ? cells : 3 * references * cells},
                                      {"seconds", 3 * seconds}}}});
    }
    const Row model = fit_search_models({&sweep, 1}).at(0);
    CHECK(model.number("a") == Approx(2e-9));
    CHECK(model.number("b") == Approx(5e-9));
    CHECK(model.number("c") == Approx(1e-6));
}

}  // namespace sketchwarp::results
