#include "results/ranks.hpp"

#include "tests/support/catch.hpp"

namespace sketchwarp::results {
namespace {

using Numbers = std::vector<double>;

/// The differences 1 to n, negative where their ranks are listed.
Numbers with_wins_at(std::size_t count, std::initializer_list<std::size_t> ranks) {
    Numbers differences;
    for (std::size_t rank = 1; rank <= count; ++rank) differences.push_back(static_cast<double>(rank));
    for (const std::size_t rank : ranks) differences[rank - 1] *= -1;
    return differences;
}

std::vector<Score> errors_of(const Numbers& counts, double total) {
    std::vector<Score> scores;
    for (const double count : counts) scores.push_back({count, total});
    return scores;
}

}  // namespace

TEST_CASE("equal values share their ranks") {
    CHECK(ranks_of(Numbers{7, 3, 7, 9, 7, 1, 1}) == Numbers{5, 3, 5, 7, 5, 1.5, 1.5});
}

TEST_CASE("Darwin's maize, as in SciPy's manual") {
    const SignedRankTest test = signed_rank_test(Numbers{6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75});
    CHECK(test.statistic == 24);
    CHECK(test.p == 0.041259765625);
    CHECK((test.wins == 2 && test.ties == 0 && test.losses == 13));
}

TEST_CASE("the tables' critical values at 5%: 8 for ten pairs and 52 for twenty") {
    CHECK(signed_rank_test(with_wins_at(10, {8})).p < 0.05);
    CHECK(signed_rank_test(with_wins_at(10, {9})).p > 0.05);
    CHECK(signed_rank_test(with_wins_at(20, {20, 19, 13})).p < 0.05);
    CHECK(signed_rank_test(with_wins_at(20, {20, 19, 14})).p > 0.05);
}

TEST_CASE("zeros are dropped and tied ranks are counted exactly") {
    // Of the 16 subsets of the ranks 1.5, 1.5, 3 and 4, three have a sum of at most 1.5.
    const SignedRankTest test = signed_rank_test(Numbers{0, -1, 1, 2, 0, 5});
    CHECK(test.ties == 2);
    CHECK(test.statistic == 1.5);
    CHECK(test.p == 2 * 3.0 / 16);
    CHECK(signed_rank_test(Numbers{0, 0}).p == 1);
    CHECK(signed_rank_test(Numbers{-1, 1}).p == 1);
}

TEST_CASE("many differences follow the normal distribution") {
    // With all 100 ranks tied it is the sign test: 60 against 40 is two deviations out.
    Numbers differences(60, 1);
    differences.resize(100, -1);
    CHECK(signed_rank_test(differences).p == Approx(0.0455002639));
}

TEST_CASE("Holm's p-values never fall, nor pass 1") {
    CHECK(holm_adjusted(Numbers{1.0 / 16, 5.0 / 64, 1.0 / 64, 0.75, 0.625}) == Numbers{0.25, 0.25, 5.0 / 64, 1, 1});
}

TEST_CASE("equal differences of rates are tied") {
    // In doubles 0.3 - 0.2 is less than 0.2 - 0.1, which would make the statistic 1 or 2.
    const Ranking ranking = rank_methods({errors_of({3, 1, 0}, 10), errors_of({2, 2, 5}, 10)});
    CHECK(ranking.pairs.at(0).test.statistic == 1.5);
}

TEST_CASE("cliques overlap where only the ends differ") {
    // The middle method loses to the best and beats the worst on six sets, and is far off either way on two.
    const Ranking ranking = rank_methods({errors_of({30, 30, 30, 30, 30, 30, 30, 30}, 100),
                                          errors_of({20, 20, 20, 20, 20, 20, 20, 20}, 100),
                                          errors_of({25, 25, 25, 25, 25, 25, 0, 60}, 100)});
    CHECK(ranking.mean_ranks == Numbers{23.0 / 8, 9.0 / 8, 2});
    CHECK(ranking.order == std::vector<std::size_t>{1, 2, 0});
    CHECK(ranking.pairs.at(1).adjusted_p == 3 * 2.0 / 256);
    CHECK(ranking.cliques == std::vector<Clique>{{0, 1}, {1, 2}});
}

TEST_CASE("a clean sweep is significant from the least telling number of data sets") {
    const std::size_t methods = GENERATE(2, 3, 5, 10);
    const auto clean_sweep = [&](std::size_t data_sets) {
        std::vector<std::vector<Score>> scores;
        for (std::size_t i = 0; i < methods; ++i) scores.emplace_back(data_sets, Score{static_cast<double>(i)});
        return rank_methods(scores);
    };
    CHECK(least_telling_data_sets(2) == 6);
    CHECK(clean_sweep(least_telling_data_sets(methods)).cliques.empty());
    CHECK(clean_sweep(least_telling_data_sets(methods) - 1).cliques == std::vector<Clique>{{0, methods - 1}});
}

}  // namespace sketchwarp::results
