#include "results/fit.hpp"

#include <array>
#include <cmath>

#include "core/random.hpp"
#include "tests/support/catch.hpp"

namespace sketchwarp::results {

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

TEST_CASE("verdicts follow the documented rule") {
    const Theory tight{1};
    const Theory bound{1, true};
    CHECK(verdict({1.1, 1.05, 1.15}, tight) == "agrees");
    CHECK(verdict({1.3, 1.2, 1.4}, tight) == "disagrees");
    CHECK(verdict({1.3, 1.2, 1.4}, bound) == "disagrees");
    CHECK(verdict({0.5, 0.4, 0.6}, tight) == "disagrees");
    CHECK(verdict({0.5, 0.4, 0.6}, bound) == "below the bound");
    CHECK(verdict({1.0, 0.5, 1.5}, tight) == "too noisy");
    CHECK(verdict({1.0, 0.5, 1.5}, bound) == "too noisy");
    CHECK(verdict({1.2, 1.1, 1.3}, tight) == "too noisy");
    CHECK(verdict({1.0, NAN, NAN}, tight) == "too noisy");
    CHECK(verdict({1.3, 1.2, 1.4}, {.exponent = 1, .upper_bound = true, .explained = 1.25}) == "below the bound");
    CHECK(verdict({2.0, 1.9, 2.1}, {.exponent = 1, .upper_bound = true, .explained = 1.25}) == "disagrees");
    CHECK(verdict({1.0, 1.0, 1.0}, {.exponent = 0.78, .upper_bound = true, .final_slope = 0.92}) == "below the bound");
}

TEST_CASE("the joint model recovers the coefficients that made its times") {
    MeasuredSweep sweep{.kind = "search", .variables = {"kernel", "N", "length", "k"}};
    for (int i = 0; i < 18; ++i) {
        const double references = 100 << i % 3;
        const double length = 4 << i / 3 % 2;
        const double k = 1 << 3 * (i / 6);
        const double seconds = 2e-9 * references * length * length + 5e-9 * references * std::log2(k) + 1e-6;
        sweep.samples.push_back({{Row{{"kernel", "naive"},
                                      {"N", references},
                                      {"mean_m", length},
                                      {"mean_n", length},
                                      {"k", k},
                                      {"query_count", 3},
                                      {"seconds", 3 * seconds}}}});
    }
    const Row model = fit_search_models({&sweep, 1}).at(0);
    CHECK(model.number("a") == Approx(2e-9));
    CHECK(model.number("b") == Approx(5e-9));
    CHECK(model.number("c") == Approx(1e-6));
}

}  // namespace sketchwarp::results
