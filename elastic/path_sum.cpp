#include "elastic/path_sum.hpp"

#include "elastic/rules.hpp"

namespace sketchwarp {

double sum_path(Series a, Series b, const Recurrence& recurrence, std::span<PathStep> path) {
    return with_rule_and_cost(recurrence, [&](auto rule, auto point_cost) {
        double sum = 0;
        for (const PathStep* last = nullptr; PathStep & step : path) {
            From from = From::diagonal;
            if (last != nullptr && last->j == step.j) from = From::up;
            if (last != nullptr && last->i == step.i) from = From::left;
            const double cost = point_cost(a.point(step.i), b.point(step.j));
            step.cost = after_step(rule, 0, from, cost);
            sum = after_step(rule, sum, from, cost);
            last = &step;
        }
        return sum;
    });
}

/// Bresenham's line: each step advances in the longer series, and `rise` of every `run` steps in the other too.
double straight_path_sum(Series a, Series b, const Recurrence& recurrence) {
    if (a.values.size() < b.values.size()) std::swap(a, b);
    return with_rule_and_cost(recurrence, [&, rise = b.length() - 1, run = a.length() - 1](auto rule, auto cost) {
        static_assert(decltype(rule)::traits.symmetric, "the series were swapped above");
        double sum = 0;
        bool climbs = true;
        for (std::size_t i = 0, j = 0, excess = 0; i <= run; ++i) {
            sum = after_step(rule, sum, climbs ? From::diagonal : From::up, cost(a.point(i), b.point(j)));
            excess += rise;
            climbs = excess >= run;
            excess -= climbs ? run : 0;
            j += climbs;
        }
        return sum;
    });
}

}  // namespace sketchwarp
