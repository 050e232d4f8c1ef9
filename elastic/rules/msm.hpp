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
                                       .aside_uses_gap = true};
    static constexpr RuleParameter parameters[] = {{.name = "s", .usual = 1, .least = 0.01, .most = 10, .tries = 13}};

    double s;

    /// How far the point is beyond that stretch: the difference that is nearer 0, or 0 if their signs differ.
    static auto aside(auto point) {
        using std::max, std::min;
        const decltype(point.step) zero(0);
        return max(min(point.gap, max(point.step, zero)), min(point.step, zero));
    }

    template <class Value>
    Value cell(Value diagonal, Value up, Value left, const auto& at) const {
        return at.least(diagonal + at.cost, up + (at.a_aside + s), left + (at.b_aside + s));
    }
};

}  // namespace sketchwarp::rules
