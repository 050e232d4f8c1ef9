// A rule on one pair, for the scalar engines.
#pragma once

#include "elastic/rules.hpp"
#include "elastic/scalar_rule.hpp"

namespace sketchwarp {

/// Rows and columns count from 0.
template <class Rule, class PointCost>
struct PairCells {
    Rule rule;
    PointCost cost;
    const double* a;
    const double* b;
    const double* by_offset;

    double origin() const { return rule.origin(cost_at(0, 0)); }

    double cost_at(std::size_t i, std::size_t j) const {
        return cost(a + i * cost.dimensions(), b + j * cost.dimensions());
    }

    [[gnu::always_inline]] double operator()(double diagonal, double up, double left, std::size_t i,
                                             std::size_t j) const {
        const auto points = [this, i, j](std::size_t d) {
            const std::size_t size = cost.dimensions();
            return Points<double>{a[i * size + d], b[j * size + d], i > 0 ? a[(i - 1) * size + d] : 0,
                                  j > 0 ? b[(j - 1) * size + d] : 0, a[d]};
        };
        At<double> at = costs_about<Rule, double>(cost, points);
        if constexpr (UsesOffsets<Rule>) at.by_offset = by_offset[i > j ? i - j : j - i];
        return rule.cell(diagonal, up, left, at);
    }

    /// Cell (i, j) by one step, from a cell of this value.
    double after_step(double before, From from, std::size_t i, std::size_t j) const {
        const auto only_if = [&](From side) { return side == from ? before : infinity; };
        return (*this)(only_if(From::diagonal), only_if(From::up), only_if(From::left), i, j);
    }
};

/// With so many rules in one source, the compiler would give up inlining, and make a call of each cell.
[[gnu::flatten, gnu::noinline]] auto with_all_inlined(const auto& use, auto cells) { return use(cells); }

template <bool Unrolls>
auto ScalarRule::on(Series a, Series b, const auto& use) {
    const double* by_offset = offsets.are_used() ? offsets.of(std::max(a.length(), b.length())).data() : nullptr;
    return with_rule_and_cost<Unrolls>(recurrence, [&]<class Rule, class PointCost>(Rule rule, PointCost cost) {
        return with_all_inlined(use,
                                PairCells<Rule, PointCost>{rule, cost, a.values.data(), b.values.data(), by_offset});
    });
}

}  // namespace sketchwarp
