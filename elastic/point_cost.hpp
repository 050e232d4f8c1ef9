// The cost of matching two points. Its order of operations defines the bits that every kernel must return.
#pragma once

#include <cmath>
#include <cstddef>

#include "sketchwarp/options.hpp"

namespace sketchwarp {

/// `finish` of the sum, in order, of a `term` for each dimension. Mean-abs is left undivided.
/// `FixedDimensions` is 0 when the number is known only at run time.
template <Cost Kind, std::size_t FixedDimensions>
struct PointCost {
    static constexpr Cost kind = Kind;
    static constexpr std::size_t fixed_dimensions = FixedDimensions;

    std::size_t any_dimensions = FixedDimensions;

    std::size_t dimensions() const { return FixedDimensions > 0 ? FixedDimensions : any_dimensions; }

    /// `difference(d)` gives dimension d, as a double or a vector of them.
    [[gnu::always_inline]] auto of(const auto& difference) const {
        auto sum = term(difference(0));
        for (std::size_t d = 1; d < dimensions(); ++d) sum += term(difference(d));
        return finish(sum);
    }

    double operator()(const double* a, const double* b) const {
        return of([&](std::size_t d) { return a[d] - b[d]; });
    }

    template <class Value>
    static Value term(Value difference) {
        using std::abs;
        return Kind == Cost::mean_abs ? abs(difference) : difference * difference;
    }

    template <class Value>
    static Value finish(Value sum) {
        using std::sqrt;
        return Kind == Cost::euclidean ? sqrt(sum) : sum;
    }
};

/// The same bits, with both the cost and the dimensions known only at run time.
struct AnyPointCost {
    static constexpr std::size_t fixed_dimensions = 0;

    Cost kind;
    std::size_t any_dimensions;

    [[gnu::always_inline]] std::size_t dimensions() const { return any_dimensions; }

    [[gnu::always_inline]] auto of(const auto& difference) const {
        if (kind == Cost::mean_abs || (kind == Cost::euclidean && any_dimensions == 1))
            return PointCost<Cost::mean_abs, 0>{any_dimensions}.of(difference);
        const auto squares = PointCost<Cost::squared, 0>{any_dimensions}.of(difference);
        return kind == Cost::squared ? squares : PointCost<Cost::euclidean, 0>::finish(squares);
    }

    double operator()(const double* a, const double* b) const {
        return of([&](std::size_t d) { return a[d] - b[d]; });
    }
};

/// Returns `use(point_cost)`, for a PointCost whose dimensions are fixed if they are at most `Unrolled`.
template <Cost Kind, std::size_t Unrolled>
[[gnu::always_inline]] inline auto with_dimensions(std::size_t dimensions, const auto& use) {
    if constexpr (Unrolled == 0) {
        return use(PointCost<Kind, 0>{dimensions});
    } else {
        if (dimensions == Unrolled) return use(PointCost<Kind, Unrolled>{});
        return with_dimensions<Kind, Unrolled - 1>(dimensions, use);
    }
}

/// The same for a cost that is chosen at run time, with up to 2 dimensions fixed. In one, euclidean is mean-abs.
[[gnu::always_inline]] inline auto with_point_cost(Cost cost, std::size_t dimensions, const auto& use) {
    if (cost == Cost::squared) return with_dimensions<Cost::squared, 2>(dimensions, use);
    if (cost == Cost::mean_abs || dimensions == 1) return with_dimensions<Cost::mean_abs, 2>(dimensions, use);
    return dimensions == 2 ? use(PointCost<Cost::euclidean, 2>{}) : use(PointCost<Cost::euclidean, 0>{dimensions});
}

/// What a channel's differences are multiplied by, for its term to be multiplied by the weight.
inline double scale_for_weight(Cost cost, double weight) { return cost == Cost::mean_abs ? weight : std::sqrt(weight); }

/// What a sum of point costs is divided by, once, to become a distance.
inline double divisor(Cost cost, std::size_t dimensions) {
    return cost == Cost::mean_abs ? static_cast<double>(dimensions) : 1;
}

}  // namespace sketchwarp
