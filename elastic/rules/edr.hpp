#pragma once

#include "elastic/rule.hpp"

namespace sketchwarp::rules {

/// Edit distance on real sequences (Chen, Özsu and Oria), as a share of the longer series. Two points are equal if
/// their cost is at most epsilon.
struct Edr : PlainRule {
    static constexpr RuleTraits traits{.name = "edr",
                                       .default_cost = Cost::euclidean,
                                       .total = Total::count,
                                       .has_gaps = true,
                                       .zero_on_itself = true,
                                       .filter_errors_per_step = 1};
    static constexpr RuleParameter parameters[] = {{.name = "epsilon", .least = 0.03, .most = 1.5, .tries = 12}};

    double epsilon;

    template <class Value>
    Value cell(Value diagonal, Value up, Value left, const auto& at) const {
        return smaller(plus_if_above(diagonal, 1, at.cost, epsilon), smaller(up, left) + 1.0);
    }

    static double distance(double edits, std::size_t m, std::size_t n) {
        return edits / static_cast<double>(std::max(m, n));
    }
    static double greatest_raw(double cutoff, std::size_t m, std::size_t n) {
        return cutoff * static_cast<double>(std::max(m, n)) + 0.5;
    }
};

}  // namespace sketchwarp::rules
