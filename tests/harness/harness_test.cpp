#include <algorithm>
#include <array>
#include <cmath>

#include "core/random.hpp"
#include "harness/fit.hpp"
#include "harness/kinds/search.hpp"
#include "harness/oracle.hpp"
#include "harness/run.hpp"
#include "harness/workload.hpp"
#include "kernels/rolling_row.hpp"
#include "sketchwarp/error.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace sketchwarp::harness {
namespace {

/// Does each pair once for every 2 points of the query, and owns up to all of its cells or to those of one pass.
template <bool Honest>
struct SecretlyCubic {
    RollingRow<false> row;

    double operator()(const Pair& pair, auto cost, Work& work) {
        Work hidden;
        double longest = 0;
        for (std::size_t pass = 1; pass < pair.band.m / 2; ++pass) longest = std::max(longest, row(pair, cost, hidden));
        work.cells += Honest ? hidden.cells : 0;
        return std::max(longest, row(pair, cost, work));
    }
};

struct OffByOneBit {
    RollingRow<false> row;

    double operator()(const Pair& pair, auto cost, Work& work) { return std::nextafter(row(pair, cost, work), 0); }
};

template <class Measure>
Kernel suspect(Complexity time = product_of_lengths) {
    return {"suspect", "", time, shorter_length, false, prepare_pairwise<Measure>};
}

Records run_with(const Kind& kind, std::string_view config, const char* file) {
    const testing::ScratchFolder folder;
    Run({.configs = {folder.write("test.toml", config)}, .kinds = {kind}})
        .execute(folder.path() / "out", [](std::string_view) {});
    return plots::read_records(folder.path() / "out" / file).records;
}

/// Its figures would only take time.
Kind without_figures(Kind kind) {
    kind.present = [](const plots::Sweep&, plots::Page&) {};
    return kind;
}

DatasetPair workload_of(const Record& values) {
    Context context("");
    Point point;
    point.merge({{"features", "raw"}, {"seed", 1}});
    point.merge(values);
    settle_workload(point, context);
    return load_workload(point, context);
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

TEST_CASE("a kernel that is secretly cubic gets 'disagrees'") {
    const Complexity claim = GENERATE(product_of_lengths, at_most_product_of_lengths);
    const bool honest = GENERATE(true, false);
    const Kernel kernel = honest ? suspect<SecretlyCubic<true>>(claim) : suspect<SecretlyCubic<false>>(claim);
    const Records fits = run_with(without_figures(search_kind_with({&kernel})),
                                  "kernel = 'suspect'\nN = 1\nquery_count = 1\nmin_seconds = 0\n"
                                  "length = [64, 80, 96, 128, 160, 192, 256]",
                                  "fits.csv");
    CHECK(where(fits, {{"measure", "seconds"}}).at(0).text("verdict") == "disagrees");
    const Record cells = where(fits, {{"measure", "cells"}}).at(0);
    CHECK(cells.number("exponent") == (honest ? 3 : 2));
    CHECK(cells.text("verdict") == (honest ? "disagrees" : "agrees"));
}

TEST_CASE("a kernel that is wrong in the last bit fails the run") {
    const Kernel kernel = suspect<OffByOneBit>();
    CHECK_THROWS_WITH(run_with(search_kind_with({&kernel}), "kernel = 'suspect'\nlength = 8", "results.csv"),
                      ContainsSubstring("suspect") && ContainsSubstring("wrong answer"));
}

TEST_CASE("the oracle refuses a missed, a repeated and an impossible neighbour") {
    const DatasetPair data = workload_of({{"N", 20}, {"length", 10}});
    const Oracle oracle(data, {}, 2);
    const Index index(data.references);
    SearchResult result = index.search(data.queries, 2);
    CHECK(oracle.pairs() == 80);
    CHECK_NOTHROW(oracle.check(data, result));
    const Neighbour third = index.search(data.queries[3], 3).back();
    for (const Neighbour wrong : {third, result.of(3).front(), Neighbour{0, 20}}) {
        result.neighbours.back() = wrong;
        CHECK_THROWS_WITH(oracle.check(data, result), ContainsSubstring("query 3"));
    }
}

TEST_CASE("the joint model recovers the coefficients that made its times") {
    plots::Sweep sweep{.kind = "search", .variables = {"kernel", "N", "length", "k"}};
    for (int i = 0; i < 18; ++i) {
        const double references = 100 << i % 3;
        const double length = 4 << i / 3 % 2;
        const double k = 1 << 3 * (i / 6);
        const double seconds = 2e-9 * references * length * length + 5e-9 * references * std::log2(k) + 1e-6;
        sweep.samples.push_back({{Record{{"kernel", "naive"},
                                         {"N", references},
                                         {"mean_m", length},
                                         {"mean_n", length},
                                         {"k", k},
                                         {"query_count", 3},
                                         {"seconds", 3 * seconds}}}});
    }
    const Record model = fit_search_models({&sweep, 1}).at(0);
    CHECK(model.number("a") == Approx(2e-9));
    CHECK(model.number("b") == Approx(5e-9));
    CHECK(model.number("c") == Approx(1e-6));
}

TEST_CASE("a walk has independent steps, and is the same walk at any length") {
    const Dataset fine = workload_of({{"N", 4}, {"length", 4096}}).references;
    const Dataset coarse = workload_of({{"N", 2}, {"length", 256}}).references;
    for (std::size_t i = 0; i < 256; ++i)
        CHECK(coarse[1].values[i] == Approx(fine[1].values[i * 4095 / 255]).margin(0.15));
    const auto variation = [&](std::size_t stride) {
        double sum = 0;
        for (std::size_t i = stride; i < 4096; i += stride)
            sum += std::pow(fine[0].values[i] - fine[0].values[i - stride], 2);
        return sum;
    };
    CHECK(variation(8) == Approx(1).margin(0.2));
    CHECK(variation(32) == Approx(1).margin(0.35));
}

TEST_CASE("a kind of one's own is interleaved, stored, fitted and resumed") {
    std::string calls;
    std::size_t stop_after = 4;
    const auto measure = [&](const Point& point, Trial& trial) {
        if (calls.size() == stop_after) throw Error("stopped");
        calls += point.text("size");
        trial.measures.set("steps", std::pow(point.number("size"), 2));
        trial.theory("steps", point.number("size"));
        trial.details.push_back({{"stage", point.text("size")}});
    };
    const Kind kind = without_figures({"own", {{"size", "Size", "1", whole_number(1, 9)}}, {}, {}, measure});
    const testing::ScratchFolder folder;
    const auto config = folder.write("own.toml", "kind = 'own'\nsize = [1, 2, 4]\nrepetitions = 3");
    const auto run = [&] {
        Run({.configs = {config}, .kinds = {kind}}).execute(folder.path(), [](std::string_view) {});
    };
    const auto rows = [&](const char* file) { return plots::read_records(folder.path() / file).records; };

    CHECK_THROWS_WITH(run(), ContainsSubstring("size = 2") && ContainsSubstring("stopped"));
    CHECK(rows("results.csv").size() == 4);
    stop_after = 0;
    run();
    CHECK(calls == "124421124");
    CHECK(rows("results.csv").size() == 9);
    CHECK(rows("details.csv").size() == 3);
    CHECK(rows("fits.csv").at(0).includes({{"exponent", 2}, {"theory", 1}, {"verdict", "disagrees"}}));
}

}  // namespace sketchwarp::harness
