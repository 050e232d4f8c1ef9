// Sums are ranked undivided, and one that overflowed is never ranked or returned.
#include "sketchwarp/dtw.hpp"
#include "sketchwarp/tune.hpp"
#include "tests/support/agreement.hpp"

namespace sketchwarp {
namespace {

using namespace testing;
using Values = std::vector<double>;

Dataset series_of(const std::vector<Values>& all, std::size_t dimensions = 1) {
    Dataset data(dimensions);
    for (const Values& values : all) data.add(values, data.empty() ? "a" : "b");
    return data;
}

auto overflow_between(const std::string& pair) { return ContainsSubstring("between " + pair + " overflows"); }

}  // namespace

TEST_CASE("a weighted vote counts undivided sums") {
    // 1/2 = 1/3 + 1/6, so the classes tie, and a wins. Divided by the dimensions, the three would round.
    for (std::size_t dimensions = 1; dimensions <= 31; ++dimensions) {
        std::vector points(4, Values(dimensions));
        for (std::size_t i = 0; i < 3; ++i) points[i][0] = std::array{2, 3, 6}[i];
        const Dataset references = series_of({points[0], points[1], points[2]}, dimensions);
        const SearchResult result =
            Index(references, {.cost = Cost::mean_abs}).search(series_of({points[3]}, dimensions), 3);
        CAPTURE(dimensions);
        CHECK(result.of(0)[0].distance == 2.0 / dimensions);
        const Values shares = vote_shares(result.sums_of(0), classes_of_references(references), Vote::weighted);
        CHECK(shares[0] == shares[1]);
        CHECK(predict(result, 3, classes_of_references(references), Vote::weighted)[0] == "a");
    }
}

TEST_CASE("a sum that divides to 0 does not take the whole vote") {
    const double least = std::numeric_limits<double>::denorm_min();
    const Dataset references = series_of({{least, 0, 0}, {2 * least, 0, 0}, {2 * least, 0, 0}, {0, 2 * least, 0}}, 3);
    const SearchResult result = Index(references, {.cost = Cost::mean_abs}).search(series_of({{0, 0, 0}}, 3), 4);
    CHECK(result.of(0)[0].distance == 0);
    CHECK(predict(result, 4, classes_of_references(references), Vote::weighted)[0] == "b");
}

TEST_CASE("an overflow among the k nearest is an error, and one beyond them is not") {
    const Dataset references = series_of({{9e200}, {2e200}, {3}});
    const Dataset queries = series_of({{1}, {1e200}});
    for_each_kernel({}, [&](const Options& options) {
        const Index index(references, options);
        CHECK_THROWS_WITH(index.search(queries, 1), overflow_between("query 1 and reference 0"));
        CHECK_THROWS_WITH(index.search(queries[0], 2), overflow_between("query 0 and reference 0"));
        CHECK(index.search(queries[0], 1)[0] == Neighbour{4, 2});
    });
}

TEST_CASE("a finite euclidean sum may hide an overflow") {
    // The first is the nearer, at 1.5e154, but that cost's square overflows; the second's two squares do not.
    const Dataset references = series_of({{1.5e154, 0}, {1e154, 1e154}});
    for_each_kernel({.cost = Cost::euclidean}, [&](const Options& options) {
        CHECK_THROWS_WITH(Index(references, options).search({Values{0, 0}}, 1), ContainsSubstring("overflows"));
        CHECK(dtw({Values{1.25e154}}, {Values{0}}, options) == 1.25e154);
    });
}

TEST_CASE("an overflow is above a cutoff only where that is certain") {
    const Values a{1e308, 1e308, 1e308};
    const Values b{0, 0, 0};
    const Options mean_abs{.cost = Cost::mean_abs};
    CHECK(dtw({a, 3}, {b, 3}, mean_abs, 1e307) == infinity);
    CHECK_THROWS_WITH(dtw({a, 3}, {b, 3}, mean_abs, 1.1e308), overflow_between("series 0 and series 1"));
    CHECK(dtw({Values{1e200}}, {b}, {.cost = Cost::euclidean}, 1e150) == infinity);
    CHECK_THROWS_WITH(dtw({Values{1e200}}, {b}, {.cost = Cost::euclidean}, 1e201), ContainsSubstring("overflows"));
}

TEST_CASE("a matrix names the first pair that overflows") {
    const Dataset data = series_of({{0}, {1e154}, {-1e154}});
    const auto ignore = [](std::span<const double>) {};
    const auto named = overflow_between("series 1 of the rows and series 2 of the columns");
    CHECK_THROWS_WITH(distance_matrix(data, {}, ignore), named);
    CHECK_THROWS_WITH(distance_matrix(data, data, {.threads = 1}, ignore), named);
}

TEST_CASE("tune refuses an overflow only where it would vote") {
    const Dataset data = series_of({{0, 1, 0}, {0, 0, 1}, {1e200, 0, 0}, {1e200, 1, 0}});
    const std::vector windows{Window::of_radius(0), Window::of_radius(1), Window()};
    CHECK(tune(data, {.windows = windows, .ks = {1}}).best.errors == 2);
    CHECK_THROWS_WITH(tune(data, {.windows = windows, .ks = {2}}), overflow_between("reference 0 and reference 2"));
}

}  // namespace sketchwarp
