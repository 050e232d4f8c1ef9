#pragma once

#include <cmath>
#include <numbers>

#include "elastic/rough_powers.hpp"
#include "elastic/rule.hpp"

namespace sketchwarp::rules {

/// Soft-DTW (Cuturi and Blondel): D = c - gamma ln(sum of exp(-v / gamma)), over the three cells before.
///
/// Written so, each cell waits for an exponential and then a logarithm of the last. But K = exp(-D / gamma) obeys
/// K = exp(-c / gamma) (K_diagonal + K_up + K_left), whose one exponential waits for nothing. K soon underflows, so a
/// cell holds minus its rough logarithm: see rough_powers.hpp.
struct SoftDtw : PlainRule {
    static constexpr RuleTraits traits{.name = "soft-dtw", .total = Total::soft};
    static constexpr RuleParameter parameters[] = {
        {.name = "gamma", .usual = 1, .least = 0.001, .most = 10, .tries = 5}};

    double gamma;

    template <class Value>
    Value cell(Value diagonal, Value up, Value left, const auto& at) const {
        using std::floor, std::min;
        using Number = decltype(number_of(up));
        // Whole powers of 2 are taken out of both factors. They stay finite, as infinity less infinity is no number.
        const Number huge(1e300);
        const Number least = floor(min(min(number_of(diagonal), number_of(up)), number_of(left)));
        const auto share = [taken = min(least, huge)](Value cell) {
            return rough_power_of_two(taken - number_of(cell));
        };
        const Number halvings = number_of(at.cost) * (std::numbers::log2e / gamma);
        const Number whole = floor(min(halvings, huge) + 0.5);
        const Number product =
            small_power_of_two(whole - min(halvings, huge)) * (share(diagonal) + (share(up) + share(left)));
        return {least + floor(halvings + 0.5) - rough_logarithm(product)};
    }

    double distance(double raw, std::size_t /*m*/, std::size_t /*n*/) const {
        const double whole = std::ceil(raw);
        return raw < 1e300 ? gamma * (whole * std::numbers::ln2 - std::log1p(whole - raw)) : infinity;
    }

    static double greatest_raw(double /*cutoff*/, std::size_t /*m*/, std::size_t /*n*/) { return infinity; }
};

/// The divergence of Blondel, Mensch and Vert, which is 0 between equal series.
struct SoftDivergence : SoftDtw {
    static constexpr RuleTraits traits{
        .name = "soft-dtw-divergence", .total = Total::soft, .zero_on_itself = true, .is_divergence = true};
    /// Its cells need no code of their own.
    using Computed = SoftDtw;
};

}  // namespace sketchwarp::rules
