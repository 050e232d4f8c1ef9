// The list of the rules, and the step from a choice made at run time to the code compiled for it.
#pragma once

#include <iterator>
#include <utility>

#include "elastic/point_cost.hpp"
#include "elastic/recurrence.hpp"
#include "rules.inc"  // Every header of elastic/rules/.

namespace sketchwarp {

template <class... Rule>
struct RuleList {};

/// The first is the default. A new measure is one more entry here.
using Rules = RuleList<rules::Dtw, rules::Adtw>;

template <class Rule>
inline constexpr std::size_t parameter_count = 0;

template <class Rule>
requires requires { Rule::parameters; }
inline constexpr std::size_t parameter_count<Rule> = std::size(Rule::parameters);

template <class Rule, std::size_t... Position>
[[gnu::always_inline]] inline Rule make_rule(const Recurrence& recurrence, std::index_sequence<Position...>) {
    static_assert(sizeof...(Position) <= ElasticMeasure::most_parameters, "raise most_parameters for this rule");
    return {{}, recurrence.parameters[Position]...};
}

template <class First, class... Others>
[[gnu::always_inline]] inline auto with_rule_among(RuleList<First, Others...>, std::size_t position,
                                                   const Recurrence& recurrence, const auto& use) {
    if constexpr (sizeof...(Others) > 0) {
        if (position > 0) return with_rule_among(RuleList<Others...>(), position - 1, recurrence, use);
    }
    return use(make_rule<First>(recurrence, std::make_index_sequence<parameter_count<First>>()));
}

/// Returns `use(rule)`.
[[gnu::always_inline]] inline auto with_rule(const Recurrence& recurrence, const auto& use) {
    return with_rule_among(Rules(), recurrence.rule, recurrence, use);
}

/// Returns `use(rule, point_cost)`.
[[gnu::always_inline]] inline auto with_rule_and_cost(const Recurrence& recurrence, const auto& use) {
    return with_rule(recurrence, [&]<class Rule>(Rule rule) {
        return with_point_cost<Rule::traits.unrolled_dimensions>(recurrence.cost, recurrence.dimensions,
                                                                 [&](auto cost) { return use(rule, cost); });
    });
}

}  // namespace sketchwarp
