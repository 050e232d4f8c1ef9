#pragma once

#include "elastic/rule.hpp"

namespace sketchwarp::rules {

/// Amerced DTW (Herrmann and Webb): each step that warps, by advancing in one series alone, pays a penalty.
struct Adtw : PlainRule {
    static constexpr RuleTraits traits{
        .name = "adtw", .fixed_steps = true, .zero_on_itself = true, .filter_errors_per_step = 1};
    static constexpr RuleParameter parameters[] = {
        {.name = "penalty", .usual = 1, .least = 0.001, .most = 100, .tries = 16}};

    double penalty;

    template <class Value>
    Value cell(Value diagonal, Value up, Value left, const auto& at) const {
        return at.cost + at.least(diagonal, up + penalty, left + penalty);
    }
};

}  // namespace sketchwarp::rules
