#pragma once

#include "elastic/rule.hpp"

namespace sketchwarp::rules {

/// Time warp edit distance (Marteau), with a time of 1 between points. A match pays for two pairs of points and nu for
/// each step of their lag; deleting a point pays its cost to the one before it, nu and lambda.
struct Twe : PlainRule {
    static constexpr RuleTraits traits{.name = "twe",
                                       .default_cost = Cost::euclidean,
                                       .zero_on_itself = true,
                                       .filter_errors_per_step = 2,
                                       .uses_cost_before = true};
    static constexpr RuleParameter parameters[] = {
        {.name = "nu", .usual = 0.001, .least = 1e-5, .most = 0.1, .tries = 5},
        {.name = "lambda", .usual = 1, .least = 0.01, .most = 1, .tries = 5}};

    double nu;
    double lambda;

    double by_offset(std::size_t offset, std::size_t /*longer*/) const { return 2 * nu * static_cast<double>(offset); }

    static auto aside(auto point) { return point.step; }

    template <class Value>
    Value cell(Value diagonal, Value up, Value left, const auto& at) const {
        return at.least(diagonal + (at.cost + at.cost_before + at.by_offset), up + (at.a_aside + nu + lambda),
                        left + (at.b_aside + nu + lambda));
    }
};

}  // namespace sketchwarp::rules
