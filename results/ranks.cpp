#include "results/ranks.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sketchwarp::results {
namespace {

/// SciPy's limit too. Up to here the counts of sign patterns are exact in a double.
constexpr std::size_t max_exact_differences = 50;

/// Rounded once, so that equal fractions give one double.
double difference(Score a, Score b) { return (a.amount * b.out_of - b.amount * a.out_of) / (a.out_of * b.out_of); }

std::vector<std::size_t> rising_order(std::span<const double> values) {
    std::vector<std::size_t> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return values[i]; });
    return order;
}

/// The share of all subsets of the ranks whose sum is at most the statistic. Twice a rank is a whole number.
double exact_tail(const std::vector<double>& ranks, double statistic) {
    std::vector<double> subsets_with_sum(static_cast<std::size_t>(2 * statistic) + 1);
    subsets_with_sum[0] = 1;
    for (const double rank : ranks) {
        const auto step = static_cast<std::size_t>(2 * rank);
        for (std::size_t sum = subsets_with_sum.size() - 1; sum >= step; --sum)
            subsets_with_sum[sum] += subsets_with_sum[sum - step];
    }
    return std::ldexp(std::reduce(subsets_with_sum.begin(), subsets_with_sum.end()), -static_cast<int>(ranks.size()));
}

/// Each rank r joins the sum with chance 1/2, which adds r/2 to its mean and r²/4 to its variance, tied or not.
double normal_tail(const std::vector<double>& ranks, double statistic) {
    const double mean = std::reduce(ranks.begin(), ranks.end()) / 2;
    const double variance = std::inner_product(ranks.begin(), ranks.end(), ranks.begin(), 0.0) / 4;
    return std::erfc((mean - statistic) / std::sqrt(2 * variance)) / 2;
}

std::vector<double> mean_ranks_of(const std::vector<std::vector<Score>>& scores) {
    const std::size_t data_sets = scores.front().size();
    std::vector<double> means(scores.size());
    std::vector<double> values(scores.size());
    for (std::size_t set = 0; set < data_sets; ++set) {
        for (std::size_t method = 0; method < scores.size(); ++method) values[method] = scores[method][set].value();
        std::ranges::transform(means, ranks_of(values), means.begin(), std::plus());
    }
    for (double& mean : means) mean /= static_cast<double>(data_sets);
    return means;
}

std::vector<Clique> cliques_of(const Ranking& ranking) {
    const std::size_t methods = ranking.order.size();
    const auto place_of = [&](std::size_t method) -> std::size_t {
        return std::ranges::find(ranking.order, method) - ranking.order.begin();
    };
    // The last place that a clique from each place can reach. A pair that differs stops all that start by its first.
    std::vector<std::size_t> reach(methods, methods - 1);
    for (const PairOfMethods& pair : ranking.pairs) {
        if (!pair.differs()) continue;
        const std::size_t latest_start = place_of(pair.first);
        const std::size_t stop = place_of(pair.second);
        for (std::size_t start = 0; start <= latest_start; ++start) reach[start] = std::min(reach[start], stop - 1);
    }
    std::vector<Clique> cliques;
    for (std::size_t start = 0; start < methods; ++start) {
        if (reach[start] > start && (start == 0 || reach[start] > reach[start - 1]))
            cliques.push_back({start, reach[start]});
    }
    return cliques;
}

}  // namespace

std::vector<double> ranks_of(std::span<const double> values) {
    const std::vector<std::size_t> order = rising_order(values);
    std::vector<double> ranks(values.size());
    for (std::size_t start = 0, end = 1; start < order.size(); start = end++) {
        while (end < order.size() && values[order[end]] == values[order[start]]) ++end;
        for (std::size_t i = start; i < end; ++i) ranks[order[i]] = static_cast<double>(start + 1 + end) / 2;
    }
    return ranks;
}

SignedRankTest signed_rank_test(std::span<const double> differences) {
    SignedRankTest test;
    std::vector<double> sizes;
    for (const double value : differences) {
        if (value < 0) sizes.push_back(-value);
    }
    test.wins = sizes.size();
    for (const double value : differences) {
        if (value > 0) sizes.push_back(value);
    }
    test.losses = sizes.size() - test.wins;
    test.ties = differences.size() - sizes.size();

    const std::vector<double> ranks = ranks_of(sizes);
    const auto first_loss = ranks.begin() + static_cast<std::ptrdiff_t>(test.wins);
    test.statistic = std::min(std::reduce(ranks.begin(), first_loss), std::reduce(first_loss, ranks.end()));
    const auto tail = ranks.size() <= max_exact_differences ? exact_tail : normal_tail;
    test.p = std::min(1.0, 2 * tail(ranks, test.statistic));
    return test;
}

std::vector<double> holm_adjusted(std::span<const double> p_values) {
    std::vector<double> adjusted(p_values.size());
    std::size_t tests_left = p_values.size();
    double highest = 0;
    for (const std::size_t i : rising_order(p_values)) {
        highest = std::max(highest, static_cast<double>(tests_left--) * p_values[i]);
        adjusted[i] = std::min(highest, 1.0);
    }
    return adjusted;
}

Ranking rank_methods(const std::vector<std::vector<Score>>& scores) {
    Ranking ranking;
    ranking.mean_ranks = mean_ranks_of(scores);
    ranking.order = rising_order(ranking.mean_ranks);
    std::vector<double> p_values;
    std::vector<double> differences(scores.front().size());
    for (auto first = ranking.order.begin(); first != ranking.order.end(); ++first) {
        for (auto second = first + 1; second != ranking.order.end(); ++second) {
            std::ranges::transform(scores[*first], scores[*second], differences.begin(), difference);
            ranking.pairs.push_back({*first, *second, signed_rank_test(differences)});
            p_values.push_back(ranking.pairs.back().test.p);
        }
    }
    const std::vector<double> adjusted = holm_adjusted(p_values);
    for (std::size_t i = 0; i < adjusted.size(); ++i) ranking.pairs[i].adjusted_p = adjusted[i];
    ranking.cliques = cliques_of(ranking);
    return ranking;
}

std::size_t least_telling_data_sets(std::size_t methods) {
    // Winning on all of n has p = 2 / 2^n, and Holm multiplies the least p by the number of pairs.
    const double pairs = static_cast<double>(methods * (methods - 1)) / 2;
    int data_sets = 1;
    while (std::ldexp(2 * pairs, -data_sets) >= significance_level) ++data_sets;
    return data_sets;
}

}  // namespace sketchwarp::results
