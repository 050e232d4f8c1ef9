// The costs between a few points of the query and one column of a block.
//
// A `Costs` class says how a cost is made in lanes of type `Lane`:
//
//   fixed_dimensions         0 if the number is known only at run time
//   channels_per_dimension   1 for a point; 2 for a box, which has a low and a high end
//   term(a, b)               one dimension's part of the cost, where a(c) and b(c) give its channel c
//   add(sum, term)           a sum of terms
//   finish(sum, shift)       the cost, from the sum of the terms
#pragma once

#include "elastic/engines/routines.hpp"
#include "elastic/vector/cell.hpp"
#include "simd/loops.hpp"

namespace sketchwarp::SKETCHWARP_ISA {

/// Exact costs: the operations of a PointCost, in the same order, on a vector of doubles.
template <class Point>
struct ExactCosts {
    using Lane = double;
    static constexpr std::size_t fixed_dimensions = Point::fixed_dimensions;
    static constexpr std::size_t channels_per_dimension = 1;

    static Vector<double> term(auto a, auto b) { return Point::term(a(0) - b(0)); }
    static Vector<double> add(Vector<double> sum, Vector<double> more) { return sum + more; }
    static Vector<double> finish(Vector<double> sum, int /*shift*/) { return Point::finish(sum); }
};

/// One value of the query in every lane.
template <class T>
Vector<T> broadcast(Word<T> word) {
    return as<T>(Vector<Word<T>>(word));
}

/// `Rows` consecutive points of the query. If the dimensions are fixed, they stay in registers for a whole pass.
template <class Costs, std::size_t Rows>
class QueryRows {
    using T = typename Costs::Lane;
    using V = Vector<T>;
    static constexpr std::size_t per_dimension = Costs::channels_per_dimension;
    static constexpr std::size_t fixed_channels = Costs::fixed_dimensions * per_dimension;

public:
    QueryRows(const BlockJob<T>& job, std::size_t first_row)
        : any_channels_(job.recurrence.dimensions * per_dimension),
          words_(job.query + first_row * channels()),
          shift_(static_cast<int>(job.shift)) {
        if constexpr (fixed_channels > 0)
            unrolled<Rows * fixed_channels>([&](std::size_t at) { held_[at] = broadcast<T>(words_[at]); });
    }

    std::size_t channels() const { return fixed_channels > 0 ? fixed_channels : any_channels_; }

    void costs_to(const T* column, V (&costs)[Rows]) const {
        const auto term = [&](std::size_t r, std::size_t first) {
            const std::size_t at = r * channels() + first;
            return Costs::term(
                [&](std::size_t c) { return fixed_channels > 0 ? held_[at + c] : broadcast<T>(words_[at + c]); },
                [&](std::size_t c) { return V::load_aligned(column + (first + c) * V::size); });
        };
        unrolled<Rows>([&](std::size_t r) { costs[r] = term(r, 0); });
        const std::size_t count = channels();
#pragma GCC unroll 3
        for (std::size_t first = per_dimension; first < count; first += per_dimension)
            unrolled<Rows>([&](std::size_t r) { costs[r] = Costs::add(costs[r], term(r, first)); });
        unrolled<Rows>([&](std::size_t r) { costs[r] = Costs::finish(costs[r], shift_); });
    }

private:
    std::size_t any_channels_;
    const Word<T>* words_;
    int shift_;
    V held_[fixed_channels > 0 ? Rows* fixed_channels : 1];
};

}  // namespace sketchwarp::SKETCHWARP_ISA
