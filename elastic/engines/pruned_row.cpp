#include "elastic/engines/pruned_row.hpp"

#include "elastic/engines/memory.hpp"
#include "elastic/rules.hpp"

namespace sketchwarp {
namespace {

template <class Rule>
double prune_rows(const Pair& pair, Rule rule, auto cost, double* row, Work& work) {
    static_assert(Rule::traits.symmetric, "its row runs along the shorter series");
    static_assert(is_prunable<Rule>, "it skips the cells above the cutoff");
    const auto& [a, b, band, cutoff] = pair;

    // Only row[live_begin, live_end) can be alive; the rest is left from earlier rows.
    row[0] = 0;
    std::size_t live_begin = 0;
    std::size_t live_end = 1;
    for (std::size_t i = 0; i < band.m; ++i) {
        const std::size_t begin = std::max(band.begin(i), std::max<std::size_t>(live_begin, 1) - 1);
        const std::size_t end = band.end(i);
        const auto at = [&, point = a.point(i), columns = b](std::size_t j) {
            return At{cost(point, columns.point(j))};
        };

        double diagonal = begin >= live_begin ? row[begin] : infinity;
        double left = infinity;
        std::size_t j = begin;
        for (; j + 1 < live_end; ++j) {
            const double up = row[j + 1];
            left = rule.cell(diagonal, up, left, at(j));
            row[j + 1] = left;
            diagonal = up;
        }
        // Past the live cells above, one diagonal step remains, and then only steps to the right.
        if (j < end) {
            left = rule.cell(diagonal, infinity, left, at(j));
            row[++j] = left;
        }
        while (j < end && left <= cutoff) {
            left = rule.cell(infinity, infinity, left, at(j));
            row[++j] = left;
        }
        work.cells += j - begin;

        live_begin = begin + 1;
        live_end = j + 1;
        while (live_begin < live_end && row[live_begin] > cutoff) ++live_begin;
        while (live_begin < live_end && row[live_end - 1] > cutoff) --live_end;
        if (live_begin == live_end) break;
    }
    const bool reached_the_end = live_begin < live_end && live_end == band.n + 1;
    ++(reached_the_end ? work.completed : work.abandoned);
    return reached_the_end ? row[band.n] : infinity;
}

}  // namespace

double PrunedRow::distance(const Pair& pair, Work& work) {
    if (pair.band.m < pair.band.n) return distance(pair.transposed(), work);
    row_.resize(pair.band.n + 1);
    note_memory(work, row_);
    return with_rule_and_cost(recurrence_,
                              [&](auto rule, auto cost) { return prune_rows(pair, rule, cost, row_.data(), work); });
}

}  // namespace sketchwarp
