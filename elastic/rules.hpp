// The list of the rules, and the step from a choice made at run time to the code compiled for it.
#pragma once

#include <iterator>
#include <type_traits>
#include <utility>

#include "elastic/point_cost.hpp"
#include "elastic/recurrence.hpp"
#include "rules.inc"  // Every header of elastic/rules/.

namespace sketchwarp {

template <class... Rule>
struct RuleList {};

/// The first is the default, and the last has no name, as --steps chooses it. A new measure is one more entry here.
using Rules = RuleList<rules::Dtw, rules::Wdtw, rules::Adtw, rules::Erp, rules::Lcss, rules::Edr, rules::Msm,
                       rules::Twe, rules::Frechet, rules::SoftDtw, rules::SoftDivergence, rules::DtwSymmetric2>;

template <class Rule, class First, class... Others>
constexpr std::size_t position_of(RuleList<First, Others...>) {
    if constexpr (std::is_same_v<Rule, First>)
        return 0;
    else
        return 1 + position_of<Rule>(RuleList<Others...>());
}

template <class Rule>
inline constexpr std::size_t parameter_count = 0;

template <class Rule>
requires requires { Rule::parameters; }
inline constexpr std::size_t parameter_count<Rule> = std::size(Rule::parameters);

template <class Rule, std::size_t... Position>
[[gnu::always_inline]] inline auto make_rule(const Recurrence& recurrence, std::index_sequence<Position...> positions) {
    static_assert(sizeof...(Position) <= ElasticMeasure::most_parameters, "raise most_parameters for this rule");
    if constexpr (requires { typename Rule::Computed; })
        return make_rule<typename Rule::Computed>(recurrence, positions);
    else
        return Rule{{}, recurrence.parameters[Position]...};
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

/// Returns `use(rule, point_cost)`. Each kind of point cost is code of its own, which takes time to compile. So DTW has
/// one for each cost in 1, 2 and any dimensions, and another rule one for each cost in 1 dimension, if `Unrolls`.
template <bool Unrolls = true>
[[gnu::always_inline]] inline auto with_rule_and_cost(const Recurrence& recurrence, const auto& use) {
    return with_rule(recurrence, [&]<class Rule>(Rule rule) {
        if constexpr (std::is_same_v<Rule, rules::Dtw>) {
            return with_point_cost(recurrence.cost, recurrence.dimensions, [&](auto cost) { return use(rule, cost); });
        } else {
            if constexpr (Unrolls) {
                if (recurrence.dimensions == 1 && recurrence.cost == Cost::squared)
                    return use(rule, PointCost<Cost::squared, 1>{});
                if (recurrence.dimensions == 1) return use(rule, PointCost<Cost::mean_abs, 1>{});
            }
            return use(rule, AnyPointCost{recurrence.cost, recurrence.dimensions});
        }
    });
}

}  // namespace sketchwarp
