// What a measure has to say for the engines to compute it.
//
// An elastic measure compares a series a of m points with a series b of n points by filling in a matrix. Cell D(i, j)
// is the distance between the first i points of a and the first j of b, and follows from three cells before it:
//
//     diagonal = D(i-1, j-1)     up = D(i-1, j)
//     left     = D(i, j-1)       D(i, j) = cell(diagonal, up, left, at)
//
// D(0, 0) is 0, and the rest of the borders are infinite. The distance is D(m, n). Tracing which of the three each cell
// chose gives a path, which matches points of a with points of b. For a = (0, 3, 3) and b = (0, 0, 3), DTW's path is
// (1,1) (1,2) (2,3) (3,3), and costs 0.
//
// A rule says what a cell is, a region (band.hpp) which cells there are, and an engine (engines/) in what order and on
// what hardware they are computed. A rule is a struct in rules/, derived from `PlainRule`, that has:
//
//   traits       A RuleTraits.
//   parameters   An array of RuleParameter, if it has any, and a double member for each, in the same order.
//   cell(...)    A template, whose values are doubles, vectors of doubles, or in a filter vectors of 16 bits. It may
//                use +, the functions below, and what `At` offers.
//
// Every engine relies on two things. Swapping the two series changes no bit of the distance. And no cell is below the
// one that it chose, so a path that has passed the cutoff can be abandoned; a rule for which that is false has
// `greatest_raw` return infinity.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "sketchwarp/neighbour_queue.hpp"
#include "sketchwarp/options.hpp"

namespace sketchwarp {

/// What becomes of the costs along a path.
enum class Total {
    sum,
    greatest,
    /// The rule only compares each cost with its first parameter, and counts points.
    count,
    /// A smooth sum over all paths, which may be negative.
    soft,
};

struct RuleTraits {
    /// For `--measure`.
    std::string_view name;
    Cost default_cost = Cost::squared;
    Cost default_cost_of_sketches = default_cost;
    Total total = Total::sum;

    /// A cell is its own cost, plus the cell that it chose, plus a price that depends only on the kind of step. So an
    /// infinite cost closes a cell, and a piece of a path costs the same wherever it lies and whichever way it runs.
    bool fixed_steps = false;
    /// A step that is not diagonal leaves a point unmatched, and may also run along the borders. The engines know
    /// nothing of that: each series is given a lead point before its first, whose row and column stand for the borders.
    bool has_gaps = false;
    /// Every series is at 0 from itself, which spares a matrix its diagonal.
    bool zero_on_itself = false;
    /// Half of each series' value with itself is taken off.
    bool is_divergence = false;

    /// For the 16-bit filter: a step adds at most this many times the rounding error of one cost. 0 rules it out.
    double filter_errors_per_step = 0;
    /// Whether its `aside` reads `gap`, and so differs from cell to cell of a row. It then compares two differences,
    /// and the filter must not let those wrap around.
    bool aside_uses_gap = false;
    bool uses_cost_before = false;
};

const RuleTraits& traits_of(const ElasticMeasure& measure);

struct RuleParameter {
    enum class Unit {
        /// Of a point cost. Under mean-abs it is undivided, as the costs are.
        cost,
        /// Of the data. It is the lead point's coordinates, and alone may be negative.
        value,
        none,
    };

    std::string_view name;
    Unit unit = Unit::cost;
    /// None if the user must give it.
    std::optional<double> usual{};
    /// What `tune` tries: this many values in geometric steps. A cost is in units of that between two points that are
    /// one standard deviation apart in each channel.
    double least = 0;
    double most = 0;
    std::size_t tries = 0;
};

/// What a rule may replace.
struct PlainRule {
    /// D(0, 0), from the cost of the first two points.
    template <class Value>
    static Value origin(Value /*first_cost*/) {
        return Value{0.0};
    }

    /// The distance, from D(m, n). It rises with it.
    static double distance(double raw, std::size_t /*m*/, std::size_t /*n*/) { return raw; }
    /// At least any D(m, n) whose distance is within the cutoff.
    static double greatest_raw(double cutoff, std::size_t /*m*/, std::size_t /*n*/) { return cutoff; }
};

/// A rule with `double by_offset(std::size_t offset, std::size_t longer)` gets that number, for offset = |i - j| and
/// longer = max(m, n), as `At::by_offset`.
template <class Rule>
concept UsesOffsets = requires {
    &Rule::by_offset;
};

/// How one coordinate of a point differs from that of the point before it, of the other series' point, and of the lead
/// point. For the series b all three are turned round, which changes no cost.
template <class Difference>
struct Differences {
    Difference step;
    Difference gap;
    Difference from_lead;
};

/// A rule with `static auto aside(auto differences)` gets the cost of the difference that this returns, for the cell's
/// point of each series, as `At::a_aside` and `At::b_aside`. It is what a step in that series alone is charged for.
template <class Rule>
concept HasAside = requires {
    Rule::aside(Differences<double>());
};

/// One coordinate of the points about a cell. Before a series' first point there is a 0.
template <class Coordinate>
struct Points {
    Coordinate a;
    Coordinate b;
    Coordinate previous_a;
    Coordinate previous_b;
    /// For a rule with gaps.
    Coordinate lead;
};

template <class Coordinate>
Coordinate gap(const Points<Coordinate>& p) {
    return p.a - p.b;
}

template <class Rule, class Coordinate>
Coordinate a_aside(const Points<Coordinate>& p) {
    return Rule::aside(Differences<Coordinate>{p.a - p.previous_a, gap(p), p.a - p.lead});
}

template <class Rule, class Coordinate>
Coordinate b_aside(const Points<Coordinate>& p) {
    return Rule::aside(Differences<Coordinate>{p.previous_b - p.b, gap(p), p.lead - p.b});
}

// vector/cell.hpp has these for the lanes. Apart from a soft rule's, no value is negative.

inline double smaller(double x, double y) { return std::min(x, y); }
inline double larger(double x, double y) { return std::max(x, y); }
inline double plus_if_above(double value, double more, double cost, double limit) {
    return value + (cost > limit ? more : 0);
}
inline double weighted(double cost, double weight) { return cost * weight; }

/// Which of a cell's neighbours is the last to be ready. It goes into the minimum last, and so waits the least.
enum class Latest { left, up };

/// What an engine tells a rule about cell (i, j). Only what the rule asks for is set.
template <class Value>
struct At {
    /// Of matching point i with point j.
    Value cost{};
    /// That of the cell (i - 1, j - 1), if `uses_cost_before`.
    Value cost_before{};
    Value a_aside{};
    Value b_aside{};
    Value by_offset{};
    Latest latest = Latest::left;

    /// The least of three values that come of diagonal, up and left, in that order.
    Value least(Value diagonal, Value up, Value left) const {
        return latest == Latest::up ? smaller(up, smaller(diagonal, left)) : smaller(left, smaller(diagonal, up));
    }
};

/// The costs about one cell, where `points(d)` gives dimension d of its Points.
template <class Rule, class Value>
[[gnu::always_inline]] inline At<Value> costs_about(const auto& point_cost, const auto& points) {
    At<Value> at{point_cost.of([&](std::size_t d) { return gap(points(d)); })};
    if constexpr (Rule::traits.uses_cost_before)
        at.cost_before = point_cost.of([&](std::size_t d) { return points(d).previous_a - points(d).previous_b; });
    if constexpr (HasAside<Rule>) {
        at.a_aside = point_cost.of([&](std::size_t d) { return a_aside<Rule>(points(d)); });
        at.b_aside = point_cost.of([&](std::size_t d) { return b_aside<Rule>(points(d)); });
    }
    return at;
}

/// The cell from which a path arrives.
enum class From { diagonal, up, left };

}  // namespace sketchwarp
