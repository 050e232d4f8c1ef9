#pragma once

#include "elastic/rule.hpp"

namespace sketchwarp::rules {

/// Edit distance with real penalty (Chen and Ng): a point that is left unmatched pays its cost to a fixed value.
struct Erp : PlainRule {
    static constexpr RuleTraits traits{.name = "erp",
                                       .default_cost = Cost::euclidean,
                                       .has_gaps = true,
                                       .zero_on_itself = true,
                                       .filter_errors_per_step = 1};
    static constexpr RuleParameter parameters[] = {
        {.name = "g", .unit = RuleParameter::Unit::value, .usual = 0, .least = 0.1, .most = 1, .tries = 6}};

    /// It reaches a cell as the lead point.
    double g;

    static auto aside(auto point) { return point.from_lead; }

    template <class Value>
    Value cell(Value diagonal, Value up, Value left, const auto& at) const {
        return at.least(diagonal + at.cost, up + at.a_aside, left + at.b_aside);
    }
};

}  // namespace sketchwarp::rules
