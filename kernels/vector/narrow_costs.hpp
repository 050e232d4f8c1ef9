// The costs of the filters, in integer lanes. elastic/vector/query_rows.hpp says what such a class provides.
#pragma once

#include "elastic/point_cost.hpp"
#include "elastic/vector/pass_points.hpp"
#include "kernels/filters/routines.hpp"

namespace sketchwarp::SKETCHWARP_ISA {

/// The least cost between a point of one box and a point of another. `Point` is a PointCost.
template <class T, class Point>
struct BoxCosts {
    using Lane = T;
    static constexpr std::size_t fixed_dimensions = Point::fixed_dimensions;
    static constexpr std::size_t channels_per_dimension = 2;

    /// The gap between two intervals is the greater low end less the lesser high end, or 0 if they overlap: between
    /// [1, 4] and [6, 9] it is 6 - 4. The subtraction saturates at 0.
    static Vector<T> term(auto a, auto b) {
        const Vector<T> gap = xsimd::ssub(xsimd::max(a(0), b(0)), xsimd::min(a(1), b(1)));
        if constexpr (Point::kind == Cost::squared)
            return high_square(gap);
        else
            return gap;
    }

    static Vector<T> finish(Vector<T> sum, int shift) { return shift_right(sum, shift); }
};

/// The cost between two points, from their 16-bit codes.
template <class Point>
struct CodeCosts {
    using Lane = std::uint16_t;
    static constexpr std::size_t fixed_dimensions = Point::fixed_dimensions;
    static constexpr std::size_t channels_per_dimension = 1;

    static Vector<Lane> term(auto a, auto b) {
        const auto difference = as<std::int16_t>(a(0) - b(0));
        return Point::kind == Cost::squared ? high_square(difference) : as<Lane>(xsimd::abs(difference));
    }

    static Vector<Lane> finish(Vector<Lane> sum, int /*shift*/) { return sum; }
};

/// The same for the other rules: see pass_points.hpp. With 0 `Dimensions`, the cost too is known only at run time.
template <Cost Kind, std::size_t Dimensions>
struct CodeDifferences {
    using Lane = std::uint16_t;
    static constexpr std::size_t fixed_dimensions = Dimensions;

    std::size_t any_dimensions = Dimensions;
    bool is_squared = Kind == Cost::squared;

    std::size_t dimensions() const { return Dimensions > 0 ? Dimensions : any_dimensions; }

    static Vector<std::int16_t> coordinate(Vector<Lane> lanes) { return as<std::int16_t>(lanes); }

    static Vector<Lane> square(Vector<std::int16_t> difference) { return high_square(difference); }
    static Vector<Lane> absolute(Vector<std::int16_t> difference) { return as<Lane>(xsimd::abs(difference)); }
    bool squares() const { return Dimensions > 0 ? Kind == Cost::squared : is_squared; }
    static Vector<Lane> finish(Vector<Lane> sum) { return sum; }
};

/// Mean-abs in many dimensions takes two operations for each, not three, since |a - b| = 2 max(a, b) - a - b.
///
/// So a cost is twice the sum of the maxima, less the sum of a's coordinates, which serves a whole row, less the sum of
/// b's, which serves a whole column. For (1, 7) and (4, 2) that is 2 (4 + 7) - 8 - 6 = 8. The sums may wrap around: the
/// cost is then right modulo 2^16, so it is exact if it fits a lane, and otherwise too low.
template <std::size_t Rows>
class QueryRows<CodeCosts<PointCost<Cost::mean_abs, 0>>, Rows> {
    using T = std::uint16_t;
    using V = Vector<T>;

public:
    QueryRows(const BlockJob<T>& job, std::size_t first_row)
        : channels_(job.recurrence.dimensions), words_(job.query + first_row * channels_) {
        unrolled<Rows>([&](std::size_t r) {
            row_sums_[r] = V(0);
            for (std::size_t c = 0; c < channels_; ++c) row_sums_[r] += coordinate(r, c);
        });
    }

    void costs_to(const T* column, V (&costs)[Rows]) const {
        const auto maximum = [](V a, V b) { return as<T>(xsimd::max(as<std::int16_t>(a), as<std::int16_t>(b))); };
        V column_sum = V::load_aligned(column);
        unrolled<Rows>([&](std::size_t r) { costs[r] = maximum(coordinate(r, 0), column_sum); });
        const std::size_t count = channels_;
#pragma GCC unroll 3
        for (std::size_t c = 1; c < count; ++c) {
            const V channel = V::load_aligned(column + c * V::size);
            column_sum += channel;
            unrolled<Rows>([&](std::size_t r) { costs[r] += maximum(coordinate(r, c), channel); });
        }
        unrolled<Rows>([&](std::size_t r) { costs[r] = costs[r] + costs[r] - column_sum - row_sums_[r]; });
    }

private:
    V coordinate(std::size_t row, std::size_t channel) const { return broadcast<T>(words_[row * channels_ + channel]); }

    std::size_t channels_;
    const Word<T>* words_;
    V row_sums_[Rows];
};

/// Mean-abs between points whose coordinates are bytes, in groups of 8. A dimension here is a group.
struct ByteCosts {
    using Lane = std::uint16_t;
    static constexpr std::size_t fixed_dimensions = 0;
    static constexpr std::size_t channels_per_dimension = 4;
};

/// A group's sum of differences takes 64 bits, so a column has 4 vectors for each group. The sums of vector v become
/// the lanes v, v + 4, v + 8 and so on, by a shift of 16 v bits.
template <std::size_t Rows>
class QueryRows<ByteCosts, Rows> {
    using T = std::uint16_t;
    using Group = std::uint64_t;

public:
    QueryRows(const BlockJob<T>& job, std::size_t first_row)
        : groups_(job.recurrence.dimensions), words_(job.query + first_row * groups_ * words_per_group) {}

    /// With few registers, the sums of only two of the vectors fit at a time.
    void costs_to(const T* column, Vector<T> (&costs)[Rows]) const {
        constexpr std::size_t together = has_32_registers ? 4 : 2;
        const std::size_t count = groups_;
        unrolled<4 / together>([&](std::size_t round) {
            const std::size_t first = round * together;
            const auto term = [&](std::size_t at, std::size_t g) {
                const auto theirs = Vector<T>::load_aligned(column + (4 * g + first + at % together) * Vector<T>::size);
                return sums_of_gaps(group_at(at / together * count + g), as<std::uint8_t>(theirs));
            };
            Vector<Group> sums[Rows * together];
            unrolled<Rows * together>([&](std::size_t at) { sums[at] = term(at, 0); });
            for (std::size_t g = 1; g < count; ++g)
                unrolled<Rows * together>([&](std::size_t at) { sums[at] += term(at, g); });
            unrolled<Rows * together>([&](std::size_t at) {
                const auto v = static_cast<int>(first + at % together);
                Vector<T>& cost = costs[at / together];
                cost = v == 0 ? as<T>(sums[at]) : cost | as<T>(sums[at] << 16 * v);
            });
        });
    }

private:
    static constexpr std::size_t words_per_group = bytes_per_group / sizeof(Word<T>);

    Vector<std::uint8_t> group_at(std::size_t index) const {
        Group bytes = 0;
        __builtin_memcpy(&bytes, words_ + index * words_per_group, sizeof(bytes));
        return as<std::uint8_t>(Vector<Group>(bytes));
    }

    std::size_t groups_;
    const Word<T>* words_;
};

}  // namespace sketchwarp::SKETCHWARP_ISA
