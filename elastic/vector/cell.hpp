// Runs a rule on a vector of cells.
#pragma once

#include <type_traits>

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

/// The value that a rule sees: a cell in each lane, none of them negative.
template <class T>
struct Cells {
    Vector<T> lanes;

    Cells operator+(Cells other) const { return {saturating_sum(lanes, other.lanes)}; }
    Cells operator+(T value) const { return *this + Cells{Vector<T>(value)}; }
};

/// Which of a cell's neighbours is the last to be ready. It goes into the minimum last, and so waits the least.
enum class Latest { left, up };

/// What the vector engines tell a rule about its cells, as `At` does for one.
template <class T>
struct LanesAt {
    Cells<T> cost;
    Latest latest;

    Cells<T> least(Cells<T> diagonal, Cells<T> up, Cells<T> left) const {
        return {latest == Latest::up ? least_of(least_of(diagonal.lanes, left.lanes), up.lanes)
                                     : least_of(least_of(diagonal.lanes, up.lanes), left.lanes)};
    }
};

template <class T>
Vector<T> next_cells(const auto& rule, Vector<T> diagonal, Vector<T> up, Vector<T> left, Vector<T> cost,
                     Latest latest = Latest::left) {
    return rule.cell(Cells<T>{diagonal}, Cells<T>{up}, Cells<T>{left}, LanesAt<T>{{cost}, latest}).lanes;
}

}  // namespace sketchwarp::SKETCHWARP_ISA
