#pragma once

#include <cmath>

#include "elastic/rule.hpp"

namespace sketchwarp::rules {

/// Weighted DTW (Jeong, Jeong and Omitaomu): a cost counts the more, the farther its cell is from the main diagonal.
struct Wdtw : PlainRule {
    /// The filter caps a weight at this many times the least.
    static constexpr RuleTraits traits{.name = "wdtw", .zero_on_itself = true, .filter_errors_per_step = 32};
    static constexpr RuleParameter parameters[] = {
        {.name = "g", .unit = RuleParameter::Unit::none, .usual = 0.05, .least = 0.005, .most = 1, .tries = 12}};
    static constexpr bool offsets_are_weights = true;

    double g;

    double by_offset(std::size_t offset, std::size_t longer) const {
        return 1 / (1 + std::exp(-g * (static_cast<double>(offset) - static_cast<double>(longer) / 2)));
    }

    template <class Value>
    Value cell(Value diagonal, Value up, Value left, const auto& at) const {
        return weighted(at.cost, at.by_offset) + at.least(diagonal, up, left);
    }
};

}  // namespace sketchwarp::rules
