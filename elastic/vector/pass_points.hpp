// What a rule is told about the cells of a few rows of the query and one column of a block.
//
// A `Costs` class says how costs are made in lanes of type `Lane`. For DTW it is one of query_rows.hpp. For the rules
// that may ask for more than a cell's own cost, it has:
//
//   fixed_dimensions    0 if the number is known only at run time
//   coordinate(lanes)   the lanes, as a type whose differences have a sign
//   of(difference)      the cost, where difference(d) gives dimension d
#pragma once

#include "elastic/rule.hpp"
#include "elastic/vector/query_rows.hpp"

namespace sketchwarp::SKETCHWARP_ISA {

/// Exact costs in doubles, by a PointCost or an AnyPointCost.
template <class Point>
struct ExactDifferences : Point {
    using Lane = double;

    static Vector<double> coordinate(Vector<double> lanes) { return lanes; }
};

template <class Costs, std::size_t Rows>
class PassPoints {
    using T = typename Costs::Lane;
    using V = Vector<T>;
    static constexpr bool is_single = Costs::fixed_dimensions == 1;

public:
    PassPoints(const BlockJob<T>& job, std::size_t first_row, Costs costs)
        : costs_(costs),
          lead_(job.query),
          words_(job.query + first_row * channels()),
          above_(first_row == 0 ? job.no_words : words_ - channels()) {
        // Held apart from memory, what a rule makes of them is computed once a pass.
        if constexpr (is_single) {
            held_lead_ = broadcast<T>(*lead_);
            held_[0] = broadcast<T>(*above_);
            unrolled<Rows>([&](std::size_t r) { held_[r + 1] = broadcast<T>(words_[r]); });
        }
    }

    std::size_t channels() const { return costs_.dimensions(); }

    /// Returns a function from a row and its `by_offset` to its `At`.
    auto column(const T* values, const T* before) const {
        return [this, values, before](std::size_t r, V by_offset) {
            const auto points = [=, this](std::size_t d) {
                const auto query = [&](std::size_t k, const Word<T>* words) {
                    return is_single ? held_[k] : broadcast<T>(words[d]);
                };
                return Points<decltype(Costs::coordinate(by_offset))>{
                    Costs::coordinate(query(r + 1, words_ + r * channels())),
                    Costs::coordinate(V::load_aligned(values + d * V::size)),
                    Costs::coordinate(query(r, r == 0 ? above_ : words_ + (r - 1) * channels())),
                    Costs::coordinate(V::load_aligned(before + d * V::size)),
                    Costs::coordinate(is_single ? held_lead_ : broadcast<T>(lead_[d]))};
            };
            const Cells<T> cost = costs_.of([&](std::size_t d) { return points(d).a - points(d).b; });
            return At{cost, Cells<T>(by_offset), costs_, points, Latest::left};
        };
    }

private:
    Costs costs_;
    const Word<T>* lead_;
    const Word<T>* words_;
    const Word<T>* above_;
    V held_lead_;
    V held_[Rows + 1];
};

/// The same for DTW, whose costs are made for all the rows at once.
template <class Costs, std::size_t Rows>
requires requires { Costs::channels_per_dimension; }
class PassPoints<Costs, Rows> {
    using T = typename Costs::Lane;

public:
    PassPoints(const BlockJob<T>& job, std::size_t first_row, Costs) : rows_(job, first_row) {}

    std::size_t channels() const { return rows_.channels(); }

    auto column(const T* values, const T* /*before*/) const {
        Vector<T> costs[Rows];
        rows_.costs_to(values, costs);
        return [costs](std::size_t r, Vector<T> by_offset) {
            return At{Cells<T>(costs[r]), Cells<T>(by_offset), nullptr, nullptr, Latest::left};
        };
    }

private:
    QueryRows<Costs, Rows> rows_;
};

}  // namespace sketchwarp::SKETCHWARP_ISA
