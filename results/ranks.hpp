// Methods compared over data sets: mean ranks (Demšar, JMLR 2006), and Wilcoxon's signed-rank test of each pair with
// Holm's correction (Benavoli, Corani and Mangili, JMLR 2016).
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace sketchwarp::results {

/// The chance of calling any pair of equal methods different.
inline constexpr double significance_level = 0.05;

/// A method's result on a data set; less is better. A rate is given as its two counts, so that equal rates and equal
/// differences of rates are exactly equal, as 0.3 - 0.2 and 0.2 - 0.1 are not.
struct Score {
    double amount = 0;
    double out_of = 1;

    double value() const { return amount / out_of; }
};

/// From 1 for the least. Equal values share the mean of their ranks.
std::vector<double> ranks_of(std::span<const double> values);

struct SignedRankTest {
    /// How many differences are below, at and above 0.
    std::size_t wins = 0;
    std::size_t ties = 0;
    std::size_t losses = 0;
    /// The smaller of the sums of ranks of the wins and of the losses.
    double statistic = 0;
    double p = 1;
};

/// Two-sided. Zeros are dropped. With up to 50 differences left p is exact, tied ranks included; with more it is from
/// the normal distribution, corrected for ties and not for continuity.
SignedRankTest signed_rank_test(std::span<const double> differences);

/// Holm's adjusted p-values, in the order given.
std::vector<double> holm_adjusted(std::span<const double> p_values);

struct PairOfMethods {
    /// `first` is ranked before `second`, and the wins are its own.
    std::size_t first = 0;
    std::size_t second = 0;
    SignedRankTest test{};
    double adjusted_p = 1;

    bool differs() const { return adjusted_p < significance_level; }
};

/// Consecutive places in `Ranking::order`, from `first` to `last`, among which no pair differs.
struct Clique {
    std::size_t first = 0;
    std::size_t last = 0;

    bool operator==(const Clique&) const = default;
};

struct Ranking {
    /// For each method.
    std::vector<double> mean_ranks;
    /// The methods from the best mean rank to the worst.
    std::vector<std::size_t> order;
    /// Every pair; those of the best method come first.
    std::vector<PairOfMethods> pairs;
    /// Those of two or more methods that lie within no other.
    std::vector<Clique> cliques;
};

/// `scores[method][data set]`, for at least one of each, with none missing.
Ranking rank_methods(const std::vector<std::vector<Score>>& scores);

/// With fewer data sets, no pair among this many methods can differ, even if one wins on them all.
std::size_t least_telling_data_sets(std::size_t methods);

}  // namespace sketchwarp::results
