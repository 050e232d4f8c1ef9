// Point costs in the lanes. In doubles they repeat the operations of kernels/point_cost.hpp, in the same order.
#pragma once

#include "kernels/routines.hpp"
#include "kernels/vector/missing.hpp"

namespace sketchwarp::SKETCHWARP_ISA {

/// `FixedDimensions` is 0 when the number is known only at run time.
template <class T, Cost Kind, bool Boxes, std::size_t FixedDimensions>
struct LaneCost {
    using Lane = T;
    using V = Vector<T>;
    static constexpr std::size_t fixed_dimensions = FixedDimensions;
    static constexpr bool of_boxes = Boxes;
    static constexpr std::size_t channels_a_dimension = Boxes ? 2 : 1;

    /// With many dimensions, |a - b| = 2 max(a, b) - a - b is cheaper: the sums of a and of b serve a whole row or
    /// column. A term is then the maximum, and the terms add up modulo 2^16.
    static constexpr bool by_maxima = std::is_integral_v<T> && Kind == Cost::mean_abs && !Boxes && FixedDimensions == 0;

    static V add_term(V sum, V term) { return by_maxima ? sum + term : add(sum, term); }

    static V add(V a, V b) {
        if constexpr (std::is_integral_v<T>) {
            return xsimd::sadd(a, b);
        } else {
            return a + b;
        }
    }

    /// One dimension's part of the cost. `a(c)` and `b(c)` give its channel c.
    [[gnu::always_inline]] static V term(auto a, auto b) {
        if constexpr (Boxes) {
            const V gap = xsimd::ssub(xsimd::max(a(0), b(0)), xsimd::min(a(1), b(1)));
            if constexpr (Kind == Cost::squared)
                return high_square(gap);
            else
                return gap;
        } else if constexpr (by_maxima) {
            return as<T>(xsimd::max(as<std::int16_t>(a(0)), as<std::int16_t>(b(0))));
        } else if constexpr (std::is_integral_v<T>) {
            const auto difference = as<std::int16_t>(a(0) - b(0));
            return Kind == Cost::squared ? high_square(difference) : as<T>(xsimd::abs(difference));
        } else {
            const V difference = a(0) - b(0);
            return Kind == Cost::mean_abs ? xsimd::abs(difference) : difference * difference;
        }
    }

    static V finish(V sum) {
        if constexpr (Kind == Cost::euclidean)
            return xsimd::sqrt(sum);
        else
            return sum;
    }
};

/// Calls `use` with the LaneCost of this kind, unrolled for one or two dimensions.
template <class T, bool Boxes>
auto with_lane_cost(Cost cost, std::size_t dimensions, auto use) {
    const auto of_kind = [&]<Cost Kind>() {
        if (dimensions == 1) return use(LaneCost<T, Kind, Boxes, 1>{});
        if (dimensions == 2) return use(LaneCost<T, Kind, Boxes, 2>{});
        return use(LaneCost<T, Kind, Boxes, 0>{});
    };
    if constexpr (sizeof(T) > 1) {
        if (cost == Cost::squared) return of_kind.template operator()<Cost::squared>();
    }
    if constexpr (!std::is_integral_v<T>) {
        if (cost == Cost::euclidean) return of_kind.template operator()<Cost::euclidean>();
    }
    return of_kind.template operator()<Cost::mean_abs>();
}

/// Calls `use(0)` to `use(Count - 1)` in straight code, so that arrays indexed by the argument stay in registers.
template <std::size_t Count>
[[gnu::always_inline]] inline void unrolled(auto use) {
#pragma GCC unroll 16
    for (std::size_t index = 0; index < Count; ++index) use(index);
}

/// The std:: forms could be left out of line, and so be shared with other instruction sets.
template <class T>
T lesser(T a, T b) {
    return b < a ? b : a;
}

template <class T>
T greater(T a, T b) {
    return a < b ? b : a;
}

}  // namespace sketchwarp::SKETCHWARP_ISA
