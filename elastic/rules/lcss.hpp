#pragma once

#include "elastic/rule.hpp"

namespace sketchwarp::rules {

/// Longest common subsequence (Vlachos, Kollios and Gunopulos), as the share of the shorter series that is not in it.
/// Two points match if their cost is at most epsilon. With L matches, a cell counts the m + n - 2L points left over.
struct Lcss : PlainRule {
    static constexpr RuleTraits traits{.name = "lcss",
                                       .default_cost = Cost::euclidean,
                                       .total = Total::count,
                                       .has_gaps = true,
                                       .zero_on_itself = true,
                                       .filter_errors_per_step = 1};
    static constexpr RuleParameter parameters[] = {
        {.name = "epsilon", .usual = 1, .least = 0.03, .most = 1.5, .tries = 12}};

    double epsilon;

    template <class Value>
    Value cell(Value diagonal, Value up, Value left, const auto& at) const {
        return smaller(plus_if_above(diagonal, 2, at.cost, epsilon), smaller(up, left) + 1.0);
    }

    static double distance(double left_over, std::size_t m, std::size_t n) {
        return 1 - (static_cast<double>(m + n) - left_over) / 2 / static_cast<double>(std::min(m, n));
    }

    static double greatest_raw(double cutoff, std::size_t m, std::size_t n) {
        return 2 * cutoff * static_cast<double>(std::min(m, n)) + static_cast<double>(m > n ? m - n : n - m) + 0.5;
    }

    /// Only the shorter series' points count in the distance.
    static double step_distance(double left_over, From from, std::size_t m, std::size_t n) {
        const bool counts = left_over > 0 && from != (m <= n ? From::left : From::up);
        return counts ? 1 / static_cast<double>(std::min(m, n)) : 0;
    }
};

}  // namespace sketchwarp::rules
