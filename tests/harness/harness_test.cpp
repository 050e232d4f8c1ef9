#include <algorithm>
#include <cmath>

#include "elastic/engines/rolling_row.hpp"
#include "harness/kinds/search.hpp"
#include "harness/oracle.hpp"
#include "harness/resample.hpp"
#include "harness/run.hpp"
#include "harness/workload.hpp"
#include "kernels/pairwise.hpp"
#include "sketchwarp/error.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace sketchwarp::harness {
namespace {

/// What the last pair really cost, whatever its kernel owned up to.
std::size_t true_cells = 0;

/// Does each pair once for every 2 points of the query, and owns up to all of its cells or to those of one pass.
template <bool Honest>
struct SecretlyCubic {
    RollingRow<false> row;

    explicit SecretlyCubic(const Recurrence& recurrence) : row(recurrence) {}

    double distance(const Pair& pair, Work& work) {
        Work hidden;
        double longest = 0;
        for (std::size_t pass = 1; pass < pair.band.m / 2; ++pass)
            longest = std::max(longest, row.distance(pair, hidden));
        true_cells = hidden.cells + pair.band.cells();
        work.cells += Honest ? hidden.cells : 0;
        return std::max(longest, row.distance(pair, work));
    }
};

struct OffByOneBit {
    RollingRow<false> row;

    explicit OffByOneBit(const Recurrence& recurrence) : row(recurrence) {}

    double distance(const Pair& pair, Work& work) { return std::nextafter(row.distance(pair, work), 0); }
};

template <class Engine>
Kernel suspect(Complexity time = product_of_lengths) {
    return {"suspect", "", time, shorter_length, false, prepare_engine<Engine>};
}

Rows run_with(const Kind& kind, std::string_view config, const char* file) {
    const testing::ScratchFolder folder;
    Run({.configs = {folder.write("test.toml", config)}, .kinds = {kind}})
        .execute(folder.path() / "out", [](std::string_view) {});
    return results::read_rows(folder.path() / "out" / file).rows;
}

/// Its figures would only take time.
Kind without_figures(Kind kind) {
    kind.present = [](const MeasuredSweep&, plots::Page&) {};
    return kind;
}

DatasetPair workload_of(const Row& values) {
    Context context("");
    Point point;
    point.merge({{"features", "raw"}, {"seed", 1}});
    point.merge(values);
    settle_workload(point, context);
    return load_workload(point, context);
}

}  // namespace

TEST_CASE("a kernel that is secretly cubic gets 'disagrees'") {
    const Complexity claim = GENERATE(product_of_lengths, at_most_product_of_lengths);
    const bool honest = GENERATE(true, false);
    const Kernel kernel = honest ? suspect<SecretlyCubic<true>>(claim) : suspect<SecretlyCubic<false>>(claim);
    // The clock is replaced by one that ticks once a cell, so that a busy machine cannot change the verdict.
    Kind kind = without_figures(search_kind_with({&kernel}));
    kind.measure = [search = kind.measure](const Point& point, Measurement& measurement) {
        search(point, measurement);
        measurement.measures.set("seconds", 1e-9 * static_cast<double>(true_cells));
    };
    const Rows fits = run_with(kind,
                               "kernel = 'suspect'\nN = 1\nquery_count = 1\nmin_seconds = 0\n"
                               "length = [64, 80, 96, 128, 160, 192, 256]",
                               "fits.csv");
    CHECK(where(fits, {{"measure", "seconds"}}).at(0).includes({{"exponent", 3}, {"verdict", "disagrees"}}));
    const Row cells = where(fits, {{"measure", "cells"}}).at(0);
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

TEST_CASE("a resample keeps every series, and each split's count of each class") {
    DatasetPair given{Dataset(), Dataset()};
    for (int i = 0; i < 12; ++i)
        (i < 5 ? given.references : given.queries)
            .add(std::vector<double>(1, i), i == 11      ? "c"
                                            : i % 3 == 0 ? "a"
                                                         : "b");
    const auto values_of = [](const Dataset& data) { return std::vector(data.values().begin(), data.values().end()); };
    const DatasetPair drawn = draw_split(given, GENERATE(1, 2, 3));
    CHECK(std::ranges::is_permutation(drawn.references.labels(), given.references.labels()));
    CHECK(std::ranges::is_permutation(drawn.queries.labels(), given.queries.labels()));
    std::set<double> all(drawn.references.values().begin(), drawn.references.values().end());
    all.insert(drawn.queries.values().begin(), drawn.queries.values().end());
    CHECK(all.size() == 12);
    CHECK_FALSE(std::ranges::is_permutation(drawn.references.values(), given.references.values()));
    // Published results rest on these draws, so they are pinned for every machine and release.
    CHECK(values_of(draw_split(given, 1).references) == std::vector<double>{5, 3, 10, 4, 6});
}

TEST_CASE("only the points whose code has changed are measured again") {
    std::string calls;
    std::string code = "first";
    const auto settle = [&](Point& point, Context&) { point.code = point.text("size") == "2" ? code : ""; };
    const auto measure = [&](const Point& point, Measurement& measurement) {
        calls += point.text("size");
        measurement.details.push_back({{"code", point.code}});
    };
    const Kind kind = without_figures({"own", {{"size", "Size", "1", whole_number(1, 9)}}, {}, settle, measure});
    const testing::ScratchFolder folder;
    const auto config = folder.write("own.toml", "kind = 'own'\nsize = [1, 2, 3]\nrepetitions = 2");
    for (const char* next : {"first", "first", "second"}) {
        code = next;
        Run({.configs = {config}, .kinds = {kind}}).execute(folder.path(), [](std::string_view) {});
    }
    CHECK(calls == "12332122");
    const auto details = [&](const char* file) {
        return where(results::read_rows(folder.path() / file).rows, {{"point", 1}});
    };
    CHECK(details("details.csv").size() == 1);
    CHECK(details("details.csv").at(0).text("code") == "second");
    CHECK(details("earlier/1/details.csv").at(0).text("code") == "first");
}

TEST_CASE("a kind of one's own is interleaved, stored, fitted and resumed") {
    std::string calls;
    std::size_t stop_after = 4;
    const auto measure = [&](const Point& point, Measurement& measurement) {
        if (calls.size() == stop_after) throw Error("stopped");
        calls += point.text("size");
        measurement.measures.set("steps", std::pow(point.number("size"), 2));
        measurement.theory("steps", point.number("size"));
        measurement.details.push_back({{"stage", point.text("size")}});
    };
    const Kind kind = without_figures({"own", {{"size", "Size", "1", whole_number(1, 9)}}, {}, {}, measure});
    const testing::ScratchFolder folder;
    const auto config = folder.write("own.toml", "kind = 'own'\nsize = [1, 2, 4]\nrepetitions = 3");
    const auto run = [&] {
        Run({.configs = {config}, .kinds = {kind}}).execute(folder.path(), [](std::string_view) {});
    };
    const auto rows = [&](const char* file) { return results::read_rows(folder.path() / file).rows; };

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
