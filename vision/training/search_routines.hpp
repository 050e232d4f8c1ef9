// What the search for a stump asks of the code in vector/, as plain data.
#pragma once

#include <cstdint>

#include "vision/form.hpp"

namespace sketchwarp::vision {

/// Integer weights add exactly, in any order. They sum to about this.
inline constexpr std::int32_t total_weight = 1 << 29;

/// The weights of some positives and some negatives.
struct Mass {
    std::int32_t positive;
    std::int32_t negative;
};

/// How good it is to split the samples so that `below` are on one side: the more, the lower the error.
/// For either kind of boosting it is convex in `below`, so over a box it is greatest at a corner.
template <class Real, bool is_gentle>
[[gnu::always_inline]] inline Real merit(Mass below, Mass all) {
    const std::int32_t lower_balance = below.positive - below.negative;
    const std::int32_t upper_balance = all.positive - all.negative - lower_balance;
    if constexpr (is_gentle) {
        const std::int32_t lower_weight = below.positive + below.negative;
        const std::int32_t upper_weight = all.positive + all.negative - lower_weight;
        return Real(lower_balance) * Real(lower_balance) / Real(lower_weight + 1) +
               Real(upper_balance) * Real(upper_balance) / Real(upper_weight + 1);
    } else {
        return Real(__builtin_abs(lower_balance - upper_balance));
    }
}

/// No threshold inside a bin has more merit than this, given the mass below its start and below its end.
template <class Real, bool is_gentle>
[[gnu::always_inline]] inline Real merit_bound(Mass start, Mass end, Mass all) {
    const auto greater = [](Real a, Real b) { return a > b ? a : b; };
    return greater(greater(merit<Real, is_gentle>(start, all), merit<Real, is_gentle>(end, all)),
                   greater(merit<Real, is_gentle>({start.positive, end.negative}, all),
                           merit<Real, is_gentle>({end.positive, start.negative}, all)));
}

inline constexpr int coarse_bins = 64;

/// Of the best threshold of a feature: the least and the most that its merit can be, but for rounding.
struct MeritRange {
    float least;
    float most;
};

/// A feature of a named form, whose corners are offsets into a table with a row of samples for each corner.
struct PlacedFeature {
    std::int32_t corners[9];
    Form form;
};

struct WeightedSamples {
    /// The positives come first.
    const std::int32_t* weights;
    int positives;
    int count;
    bool is_gentle;
};

struct SearchRoutines {
    /// The normalised values, exactly as the detector computes them.
    void (*evaluate)(const PlacedFeature&, const std::uint32_t* integrals, const float* gains, int count,
                     float* values);

    /// Appends a digit in base `bins` to each code. A greater value never gets a lower digit. Returns the digit that
    /// stands for exactly 0, which is common on plain backgrounds.
    int (*append_bins)(const float* values, int count, int bins, std::uint16_t* codes);

    /// Rates two features from codes of two coarse digits, given the digit for 0 of each.
    void (*rate_pair)(const std::uint16_t* codes, const std::uint8_t* zero_bins, const WeightedSamples&,
                      MeritRange* ranges);
};

}  // namespace sketchwarp::vision
