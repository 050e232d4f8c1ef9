// The margin of the integer filters: how large a filter's value can be for a pair at a given distance.
//
// A filter runs DTW on integers, and its result is the pair's value. It sees a difference x between two coordinates as
// at most gain * |x| + e, where e is its rounding error. Of a square it keeps only the high 16 bits, which divides it
// by 65536. Take a pair at distance D whose best path has L cells, in d dimensions.
//
// Claim:
//
//   mean-abs   value <= gain * D + e * L * d
//   euclidean  value <= gain * D * sqrt(d) + e * L * d
//   squared    value <= (gain * sqrt(D) + e * sqrt(L * d))^2 / 65536
//
// Example: under mean-abs, with a gain of 10, e = 1 and L * d <= 40, a pair within a cutoff of 25 has a value of at
// most 290. So a reference whose value is 291 can be dropped.
//
// Proof. The filter takes its own best path, so its value is at most its sum along the true best path, which has
// L * d terms. For mean-abs, add up the bound on each term. For euclidean the filter adds absolute differences too,
// and their sum is at most sqrt(d) times the root of the sum of their squares. For squared, take the terms as one long
// vector, gain * |x| + e: its length is at most the sum of its two parts' lengths.
//
// The box filter's value stands for a sum that is `weight` times as large, so there each right side is divided by that.
//
// Saturation, wrap-around and dropped low bits only lower the value. Rounding in doubles (of positions, of these
// formulas, and of the distance itself, by L * 2^-53) is a relative error far below `safety` for L up to 10^9.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "elastic/engines/routines.hpp"

namespace sketchwarp {

/// Converts between distances and the values of a filter, always erring towards keeping a candidate.
class LaneScale {
public:
    /// `gain` is in units of a lane for each unit of the data. `error` is e, `terms` is at least L * d, and the filter
    /// divides its sum by `weight`.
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

    /// `greatest_value` in a lane. At `unreachable` it lets everything through.
    template <class T>
    T threshold(double distance) const {
        return static_cast<T>(std::min<double>(greatest_value(distance), unreachable<T>));
    }

    /// What a cost that has no rounding error of its own may become in a lane.
    double units_per_cost() const { return squared_ ? std::pow(slope_ / safety, 2) : slope_ / safety; }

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
