// The values of a rule in the vector engines.
#pragma once

#include <type_traits>

#include "elastic/rough_powers.hpp"
#include "simd/instructions.hpp"

namespace sketchwarp::SKETCHWARP_ISA {

/// In integer lanes a sum stops at the top, which so behaves as infinity does.
template <class T>
Vector<T> saturating_sum(Vector<T> a, Vector<T> b) {
    if constexpr (std::is_integral_v<T>)
        return xsimd::sadd(a, b);
    else
        return a + b;
}

/// A cell in each lane, with the functions that rule.hpp has for one. In integer lanes a rule's parameters have been
/// turned into whole units.
template <class T>
struct Cells {
    Vector<T> lanes;

    Cells() = default;
    Cells(Vector<T> given) : lanes(given) {}
    explicit Cells(double value) : lanes(static_cast<T>(value)) {}

    Cells operator+(Cells other) const { return saturating_sum(lanes, other.lanes); }
    Cells operator+(double value) const { return *this + Cells(value); }
    Cells operator-() const { return -lanes; }

    friend Cells smaller(Cells x, Cells y) { return least_of(x.lanes, y.lanes); }
    friend Cells larger(Cells x, Cells y) { return xsimd::max(x.lanes, y.lanes); }
    friend Vector<T> number_of(Cells x) { return x.lanes; }

    friend Cells plus_if_above(Cells value, double more, Cells cost, double limit) {
        return saturating_sum_if_above(value.lanes, Cells(more).lanes, cost.lanes, Cells(limit).lanes);
    }

    /// An integer weight has 5 whole bits and 11 of a fraction. The cost is capped at 11 bits, so the product fits.
    friend Cells weighted(Cells cost, Cells weight) {
        if constexpr (std::is_integral_v<T>)
            return high_product(xsimd::min(cost.lanes, Vector<T>(2047)) << 5, weight.lanes);
        else
            return cost.lanes * weight.lanes;
    }
};

}  // namespace sketchwarp::SKETCHWARP_ISA

template <>
struct sketchwarp::BitsOf<sketchwarp::SKETCHWARP_ISA::Vector<double>> {
    using Type = sketchwarp::SKETCHWARP_ISA::Vector<std::uint64_t>;
};
