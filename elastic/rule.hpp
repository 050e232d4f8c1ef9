// What a measure has to say for the engines to compute it.
//
// An elastic measure compares a series a of m points with a series b of n points by filling in a matrix. Cell D(i, j)
// is the distance between the first i points of a and the first j of b, and follows from three cells before it:
//
//     diagonal = D(i-1, j-1)     up = D(i-1, j)
//     left     = D(i, j-1)       D(i, j) = cell(diagonal, up, left, at)
//
// The distance is D(m, n). Tracing which of the three each cell chose gives a path, which matches points of a with
// points of b. For a = (0, 3, 3) and b = (0, 0, 3), DTW's path is (1,1) (1,2) (2,3) (3,3), and costs 0.
//
// A rule says what a cell is, a region (band.hpp) which cells there are, and an engine (engines/) in what order and on
// what hardware they are computed. A rule is a struct in rules/ that has:
//
//   traits       A RuleTraits.
//   parameters   An array of up to two RuleParameters, if it has any, and a double member for each, in the same order.
//   border(k)    D(k, 0) and D(0, k).
//   cell(...)    A template, whose values are doubles in one engine and vectors in another. It may use +, and what the
//                engine offers in `at`:
//                  at.cost            the cost of matching point i with point j
//                  at.least(x, y, z)  the least of three values that come of diagonal, up and left, in that order
//
// A rule that needs more, such as the previous point or i - j, adds a member to `At` here and to `LanesAt` in
// vector/cell.hpp. Rules that do not use it pay nothing for it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "sketchwarp/neighbour_queue.hpp"
#include "sketchwarp/options.hpp"

namespace sketchwarp {

struct RuleTraits {
    /// For `--measure`.
    std::string_view name;
    Cost default_cost = Cost::squared;
    Cost default_cost_of_sketches = default_cost;

    // An engine that relies on one of these three asserts it, so a rule without it shows what has to be taught.

    /// Swapping the two series changes no bit of the distance.
    bool symmetric = false;
    /// No cell is below the cell that it chose, so a path that has passed the cutoff can be abandoned.
    bool never_falls = false;
    /// A cell is its own cost, plus the cell that it chose, plus a price that depends only on the kind of step. So an
    /// infinite cost closes a cell, and a piece of a path costs the same wherever it lies and whichever way it runs.
    bool fixed_steps = false;

    /// Every series is at 0 from itself, which spares a matrix its diagonal.
    bool zero_on_itself = false;

    /// Points of up to this many dimensions get code of their own, which is faster but takes time to compile.
    std::size_t unrolled_dimensions = 1;
};

const RuleTraits& traits_of(const ElasticMeasure& measure);

struct RuleParameter {
    std::string_view name;
    double usual = 0;
    /// It is in the units of a point cost. So it is not negative, and under mean-abs is undivided as the costs are.
    bool is_cost = false;
};

/// The borders of a rule whose paths must start by matching the two first points.
struct ClosedBorders {
    static constexpr double border(std::size_t steps) { return steps == 0 ? 0 : infinity; }
};

/// A rule for the engines that skip dead cells, which are those above the cutoff. Whatever comes of a dead cell is dead
/// too, and nothing alive comes in from the borders.
template <class Rule>
inline constexpr bool is_prunable = Rule::traits.never_falls&& Rule::border(0) == 0 && Rule::border(1) == infinity;

/// What the scalar engines tell a rule about a cell.
struct At {
    double cost;

    /// `left` is the cell that was computed last, so it goes in last.
    static double least(double diagonal, double up, double left) { return std::min(left, std::min(diagonal, up)); }
};

/// The cell from which a path arrives.
enum class From { diagonal, up, left };

/// The sum of a path after one more step, into a cell of this cost.
template <class Rule>
double after_step(const Rule& rule, double sum, From from, double cost) {
    static_assert(Rule::traits.fixed_steps, "it tells the rule nothing of where the step is");
    const auto only_if = [&](From side) { return side == from ? sum : infinity; };
    return rule.cell(only_if(From::diagonal), only_if(From::up), only_if(From::left), At{cost});
}

}  // namespace sketchwarp
