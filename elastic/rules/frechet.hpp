#pragma once

#include "elastic/rule.hpp"

namespace sketchwarp::rules {

/// The discrete Fréchet distance (Eiter and Mannila): the least, over paths, of the greatest cost along them.
struct Frechet : PlainRule {
    static constexpr RuleTraits traits{.name = "frechet",
                                       .default_cost = Cost::euclidean,
                                       .total = Total::greatest,
                                       .zero_on_itself = true,
                                       .filter_errors_per_step = 1};

    template <class Value>
    Value cell(Value diagonal, Value up, Value left, const auto& at) const {
        return larger(at.cost, at.least(diagonal, up, left));
    }
};

}  // namespace sketchwarp::rules
