// The margin of the integer filters.
//
// Take an optimal path, of L cells in d dimensions, whose true cost is D. A filter's value is at most its own sum along
// that path. Let it see a difference x as at most gain * |x| + e, where e is its error in one coordinate. Then:
//
//   mean-abs   value <= gain * D + e * L * d
//   euclidean  the same with D * sqrt(d), since the 1-norm is at most sqrt(d) times the 2-norm
//   squared    value <= (gain * sqrt(D) + e * sqrt(L * d))^2 / 65536, by Minkowski's inequality
//
// Saturation, wrap-around and dropped low bits only lower the value. Rounding in doubles (of positions, of these
// formulas, and of the distance itself, by L * 2^-53) is a relative error far below `safety` for L up to 10^9.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "kernels/routines.hpp"

namespace sketchwarp {

/// Converts between distances and the values of a filter, always erring towards keeping a candidate.
class LaneScale {
public:
    /// `gain` is lane units a unit of the data. `error` is e, `terms` is at least L * d, and the filter divides
    /// its sum by `weight`.
    LaneScale(Cost cost, std::size_t dimensions, double gain, double error, double terms, double weight = 1)
        : squared_(cost == Cost::squared) {
        const double norms = cost == Cost::euclidean ? std::sqrt(static_cast<double>(dimensions)) : 1;
        slope_ = safety * (squared_ ? gain / std::sqrt(weight) / 256 : gain * norms / weight);
        offset_ = safety * error * (squared_ ? std::sqrt(terms) / 256 : terms);
        inverse_slope_ = 1 / slope_;
    }

    /// No pair within this distance has a greater value.
    double greatest_value(double distance) const {
        const double linear = slope_ * (squared_ ? std::sqrt(distance) : distance) + offset_;
        return squared_ ? linear * linear : linear;
    }

    /// `greatest_value` in a lane. At `far` it lets everything through.
    template <class T>
    T threshold(double distance) const {
        return static_cast<T>(std::min<double>(greatest_value(distance), far<T>));
    }

    /// No pair with this value is nearer.
    double least_distance(double value) const {
        const double linear = std::max((squared_ ? std::sqrt(value) : value) - offset_, 0.0) * inverse_slope_;
        return squared_ ? linear * linear : linear;
    }

private:
    static constexpr double safety = 1 + 1e-6;

    bool squared_;
    double slope_;
    double offset_;
    double inverse_slope_;
};

}  // namespace sketchwarp
