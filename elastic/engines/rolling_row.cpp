#include "elastic/engines/rolling_row.hpp"

#include <utility>

#include "elastic/engines/memory.hpp"
#include "elastic/rules.hpp"

namespace sketchwarp {
namespace {

/// The row comes full of infinities.
template <bool Abandons, class Rule>
void roll_row(const Pair& pair, Rule rule, auto cost, double* row, Work& work) {
    static_assert(Rule::traits.symmetric, "its row runs along the shorter series");
    static_assert(is_prunable<Rule>, "it skips the cells above the cutoff");
    const auto& [a, b, band, cutoff] = pair;
    row[0] = 0;
    for (std::size_t i = 0; i < band.m; ++i) {
        const std::size_t begin = band.begin(i);
        const std::size_t end = band.end(i);
        double diagonal = std::exchange(row[begin], infinity);
        double left = infinity;
        double least = infinity;
        for (std::size_t j = begin; j < end; ++j) {
            const double up = row[j + 1];
            left = rule.cell(diagonal, up, left, At{cost(a.point(i), b.point(j))});
            row[j + 1] = left;
            diagonal = up;
            if constexpr (Abandons) least = std::min(least, left);
        }
        work.cells += end - begin;
        if (Abandons && least > cutoff) {
            ++work.abandoned;
            return;
        }
    }
    ++work.completed;
}

}  // namespace

template <bool Abandons>
std::span<const double> RollingRow<Abandons>::last_row(const Pair& pair, Work& work) {
    row_.assign(pair.band.n + 1, infinity);
    note_memory(work, row_);
    with_rule_and_cost(recurrence_,
                       [&](auto rule, auto cost) { roll_row<Abandons>(pair, rule, cost, row_.data(), work); });
    return std::span(row_).subspan(1);
}

template class RollingRow<false>;
template class RollingRow<true>;

}  // namespace sketchwarp
