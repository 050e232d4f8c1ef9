#pragma once

#include "elastic/rule.hpp"

namespace sketchwarp::rules {

/// Amerced DTW (Herrmann and Webb): each step that warps, by advancing in one series alone, pays a penalty.
struct Adtw : ClosedBorders {
    static constexpr RuleTraits traits{
        .name = "adtw", .symmetric = true, .never_falls = true, .fixed_steps = true, .zero_on_itself = true};
    static constexpr RuleParameter parameters[] = {{.name = "penalty", .usual = 1, .is_cost = true}};

    double penalty;

    template <class Value>
    Value cell(Value diagonal, Value up, Value left, const auto& at) const {
        return at.cost + at.least(diagonal, up + penalty, left + penalty);
    }
};

}  // namespace sketchwarp::rules
