// What a rule is told about the cells of a few rows of the query, column after column of a block.
//
// A `Costs` class says how costs are made in lanes of type `Lane`. For DTW it is one of query_rows.hpp. For the other
// rules, which may need more than a cell's own cost, it has:
//
//   fixed_dimensions, dimensions()   the first is 0 if the number is known only at run time
//   coordinate(lanes)                the lanes, as a type whose differences have a sign
//   squares()                        whether a term is `square(difference)` or `absolute(difference)`
//   finish(sum)                      the cost, from the sum of the terms
#pragma once

#include "elastic/point_cost.hpp"
#include "elastic/rule.hpp"
#include "elastic/vector/query_rows.hpp"

namespace sketchwarp::SKETCHWARP_ISA {

/// The operations of a PointCost or an AnyPointCost, in the same order, on a vector of doubles.
template <class Point>
struct ExactDifferences : Point {
    using Lane = double;
    using V = Vector<double>;

    static V coordinate(V lanes) { return lanes; }
    static V square(V difference) { return difference * difference; }
    static V absolute(V difference) { return xsimd::abs(difference); }
    bool squares() const { return this->kind == Cost::squared || takes_root(); }
    V finish(V sum) const { return takes_root() ? xsimd::sqrt(sum) : sum; }

private:
    bool takes_root() const { return this->kind == Cost::euclidean && this->dimensions() > 1; }
};

template <class Rule, class Costs, std::size_t Rows>
class PassPoints {
    using T = typename Costs::Lane;
    using V = Vector<T>;
    static constexpr bool is_single = Costs::fixed_dimensions == 1;
    static constexpr bool has_asides = HasAside<Rule>;
    static constexpr bool has_mixed_asides = Rule::traits.aside_uses_gap;
    static constexpr bool looks_back = Rule::traits.uses_cost_before;

public:
    /// `before` is the column before the first.
    PassPoints(const BlockJob<T>& job, std::size_t first_row, Costs costs, const T* before)
        : costs_(costs),
          lead_(job.query),
          words_(job.query + first_row * channels()),
          above_(first_row == 0 ? job.no_words : words_ - channels()),
          before_(before) {
        // Held apart from memory, these stay in registers, and what is made of them is made once a pass.
        if constexpr (is_single) {
            held_lead_ = broadcast<T>(*lead_);
            unrolled<Rows + 1>([&](std::size_t k) { held_[k] = broadcast<T>(*words_of(k)); });
        }
        if constexpr (has_asides && !has_mixed_asides)
            sum_each(a_asides_, [&](std::size_t r, std::size_t d) { return a_aside<Rule>(points(r + 1, before, d)); });
        if constexpr (looks_back)
            sum_each(costs_before_, [&](std::size_t r, std::size_t d) { return gap(points(r, before, d)); });
    }

    /// How many vectors a column has.
    static std::size_t channels_of(Costs costs, const BlockJob<T>&) { return costs.dimensions(); }

    /// Goes on to the next column. All its costs are made in one loop over the dimensions.
    void advance(const T* column, At<Cells<T>> (&at)[Rows]) {
        // After each row's own cost come two asides for each row, or else the column's aside and the row above's cost.
        constexpr std::size_t more = has_mixed_asides ? 2 * Rows : std::size_t{has_asides} + looks_back;
        V sums[Rows + more];
        sum_each(sums, [&](std::size_t k, std::size_t d) {
            if constexpr (has_mixed_asides) {
                const auto about = points(k % Rows + 1, column, d);
                return k < Rows ? gap(about) : k < 2 * Rows ? a_aside<Rule>(about) : b_aside<Rule>(about);
            } else {
                if constexpr (has_asides) {
                    if (k == Rows) return b_aside<Rule>(points(1, column, d));
                }
                return gap(points(k < Rows ? k + 1 : 0, column, d));
            }
        });
        unrolled<Rows>([&](std::size_t r) {
            at[r].cost = sums[r];
            if constexpr (has_asides) {
                at[r].a_aside = has_mixed_asides ? sums[(Rows + r) % (Rows + more)] : a_asides_[r];
                at[r].b_aside = sums[has_mixed_asides ? 2 * Rows + r : Rows];
            }
            if constexpr (looks_back) {
                at[r].cost_before = costs_before_[r];
                costs_before_[r] = sums[r == 0 ? Rows + more - 1 : r - 1];
            }
        });
        before_ = column;
    }

private:
    std::size_t channels() const { return costs_.dimensions(); }

    /// Row k counts from the one above the pass.
    const Word<T>* words_of(std::size_t k) const { return k == 0 ? above_ : words_ + (k - 1) * channels(); }

    auto points(std::size_t k, const T* column, std::size_t d) const {
        const auto query = [&](std::size_t row) {
            return Costs::coordinate(is_single ? held_[row] : broadcast<T>(words_of(row)[d]));
        };
        const auto reference = [&](const T* values) {
            return Costs::coordinate(V::load_aligned(values + d * V::size));
        };
        return Points<decltype(query(0))>{query(k), reference(column), query(k > 0 ? k - 1 : 0), reference(before_),
                                          Costs::coordinate(is_single ? held_lead_ : broadcast<T>(lead_[d]))};
    }

    /// Sets cost k from `difference(k, d)`.
    template <std::size_t Count>
    void sum_each(V (&sums)[Count], const auto& difference) const {
        const auto add_up = [&](auto term) {
            unrolled<Count>([&](std::size_t k) { sums[k] = term(difference(k, 0)); });
            for (std::size_t d = 1; d < channels(); ++d)
                unrolled<Count>([&](std::size_t k) { sums[k] = saturating_sum(sums[k], term(difference(k, d))); });
        };
        if (costs_.squares())
            add_up([](auto x) { return Costs::square(x); });
        else
            add_up([](auto x) { return Costs::absolute(x); });
        unrolled<Count>([&](std::size_t k) { sums[k] = costs_.finish(sums[k]); });
    }

    Costs costs_;
    const Word<T>* lead_;
    const Word<T>* words_;
    const Word<T>* above_;
    const T* before_;
    V held_lead_{};
    V held_[Rows + 1]{};
    V a_asides_[Rows]{};
    V costs_before_[Rows]{};
};

/// The same for DTW.
template <class Rule, class Costs, std::size_t Rows>
requires requires { Costs::channels_per_dimension; }
class PassPoints<Rule, Costs, Rows> {
    using T = typename Costs::Lane;

public:
    PassPoints(const BlockJob<T>& job, std::size_t first_row, Costs, const T* /*before*/) : rows_(job, first_row) {}

    static std::size_t channels_of(Costs, const BlockJob<T>& job) {
        return (Costs::fixed_dimensions > 0 ? Costs::fixed_dimensions : job.recurrence.dimensions) *
               Costs::channels_per_dimension;
    }

    void advance(const T* column, At<Cells<T>> (&at)[Rows]) const {
        Vector<T> costs[Rows];
        rows_.costs_to(column, costs);
        unrolled<Rows>([&](std::size_t r) { at[r].cost = costs[r]; });
    }

private:
    QueryRows<Costs, Rows> rows_;
};

}  // namespace sketchwarp::SKETCHWARP_ISA
