#include "elastic/path_sum.hpp"

#include "elastic/pair_cells.hpp"

namespace sketchwarp {

double price_path(Series a, Series b, const Recurrence& recurrence, std::span<PathStep> path) {
    return ScalarRule(recurrence).on<false>(a, b, [&]<class Rule, class PointCost>(PairCells<Rule, PointCost> cells) {
        constexpr RuleTraits traits = Rule::traits;
        const std::size_t m = a.length() - (traits.has_gaps ? 1 : 0);
        const std::size_t n = b.length() - (traits.has_gaps ? 1 : 0);
        double sum = cells.origin();
        for (const PathStep* last = nullptr; PathStep & step : path) {
            From from = From::diagonal;
            if (last != nullptr && last->j == step.j) from = From::up;
            if (last != nullptr && last->i == step.i) from = From::left;
            const double price = cells.after_step(last == nullptr ? sum : 0, from, step.i, step.j);
            step.matched = !traits.has_gaps || (from == From::diagonal && (traits.total != Total::count || price == 0));
            if constexpr (requires { Rule::step_distance; })
                step.cost = Rule::step_distance(price, from, m, n);
            else
                step.cost =
                    traits.total == Total::soft ? cells.cost_at(step.i, step.j) : cells.rule.distance(price, m, n);
            sum = cells.after_step(sum, from, step.i, step.j);
            last = &step;
        }
        return sum;
    });
}

/// Bresenham's line: each step advances in the longer series, and `rise` of every `run` steps in the other too.
double straight_path_sum(Series a, Series b, ScalarRule& rule) {
    if (a.values.size() < b.values.size()) std::swap(a, b);
    return rule.on<false>(a, b, [rise = b.length() - 1, run = a.length() - 1](auto cells) {
        double sum = cells.origin();
        bool climbs = true;
        for (std::size_t i = 0, j = 0, excess = 0; i <= run; ++i) {
            sum = cells.after_step(sum, climbs ? From::diagonal : From::up, i, j);
            excess += rise;
            climbs = excess >= run;
            excess -= climbs ? run : 0;
            j += climbs;
        }
        return sum;
    });
}

}  // namespace sketchwarp
