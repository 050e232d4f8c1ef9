#pragma once

#include "elastic/rule.hpp"

namespace sketchwarp::rules {

/// Move-split-merge (Stefan, Athitsos and Das): a point x that is split off or merged pays s, plus its cost to the
/// stretch between the point before it and the other series' point.
struct Msm : PlainRule {
    static constexpr RuleTraits traits{.name = "msm",
                                       .default_cost = Cost::euclidean,
                                       .zero_on_itself = true,
                                       .filter_errors_per_step = 1,
                                       .orders_differences = true};
    static constexpr RuleParameter parameters[] = {{.name = "s", .usual = 1, .least = 0.01, .most = 10, .tries = 13}};

    double s;

    /// How far x is beyond the stretch from y to z, given x - y and x - z: the one nearer 0, or 0 if their signs
    /// differ.
    template <class Difference>
    static Difference beyond(Difference fixed, Difference other) {
        using std::max, std::min;
        return max(min(other, max(fixed, Difference(0))), min(fixed, Difference(0)));
    }

    /// For b both differences are turned round, which changes no cost, so that a - b serves three times.
    template <class Value>
    Value cell(Value diagonal, Value up, Value left, const auto& at) const {
        return at.least(diagonal + at.cost,
                        up + (at.cost_of([](auto p) { return beyond(p.a - p.previous_a, p.a - p.b); }) + s),
                        left + (at.cost_of([](auto p) { return beyond(p.previous_b - p.b, p.a - p.b); }) + s));
    }
};

}  // namespace sketchwarp::rules
