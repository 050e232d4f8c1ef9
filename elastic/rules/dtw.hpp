#pragma once

#include "elastic/rule.hpp"

namespace sketchwarp::rules {

/// Dynamic time warping: the least sum of point costs along a path, whose steps are free.
struct Dtw : ClosedBorders {
    static constexpr RuleTraits traits{.name = "dtw",
                                       .default_cost_of_sketches = Cost::mean_abs,
                                       .symmetric = true,
                                       .never_falls = true,
                                       .fixed_steps = true,
                                       .zero_on_itself = true,
                                       .unrolled_dimensions = 2};

    template <class Value>
    Value cell(Value diagonal, Value up, Value left, const auto& at) const {
        return at.cost + at.least(diagonal, up, left);
    }
};

}  // namespace sketchwarp::rules
