#pragma once

#include "elastic/rule.hpp"

namespace sketchwarp::rules {

/// Dynamic time warping: the least sum of point costs along a path, whose steps are free.
struct Dtw : PlainRule {
    static constexpr RuleTraits traits{.name = "dtw",
                                       .default_cost_of_sketches = Cost::mean_abs,
                                       .fixed_steps = true,
                                       .zero_on_itself = true,
                                       .filter_errors_per_step = 1};

    template <class Value>
    Value cell(Value diagonal, Value up, Value left, const auto& at) const {
        return at.cost + at.least(diagonal, up, left);
    }
};

/// DTW by the steps `symmetric2`: a diagonal step counts its cost twice, so that every path counts m + n - 1 costs.
struct DtwSymmetric2 : PlainRule {
    static constexpr RuleTraits traits{};

    /// The first cell is reached diagonally, and yet counts once. An infinite cost must stay so.
    template <class Value>
    static Value origin(Value first_cost) {
        return -smaller(first_cost, Value{1e308});
    }

    template <class Value>
    Value cell(Value diagonal, Value up, Value left, const auto& at) const {
        return smaller(diagonal + (at.cost + at.cost), smaller(up, left) + at.cost);
    }
};

}  // namespace sketchwarp::rules
