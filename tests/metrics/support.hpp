#pragma once

#include <algorithm>
#include <cmath>
#include <string_view>

#include "sketchwarp/measures.hpp"
#include "tests/support/catch.hpp"

namespace sketchwarp::testing {

inline auto near(double value) { return Approx(value).epsilon(0).margin(1e-6); }

/// NaN if it is undefined.
inline double value_of(const Scores& scores, std::string_view name) {
    const auto found = std::ranges::find(scores, name, &Score::name);
    REQUIRE(found != scores.end());
    return found->value.value_or(NAN);
}

inline void require_in_range(const Scores& scores) {
    for (const Score& score : scores) {
        const Range range = find_measure(score.name).range;
        INFO(score.name);
        REQUIRE((!score.value || (*score.value >= range.low && *score.value <= range.high)));
    }
}

/// Of those that are defined and have a best value.
inline void require_best(const Scores& scores) {
    for (const Score& score : scores) {
        const Measure& measure = find_measure(score.name);
        const double best = measure.better == Better::lower ? measure.range.low : measure.range.high;
        INFO(score.name);
        if (score.value && measure.better != Better::neither && std::isfinite(best))
            REQUIRE(*score.value == near(best));
    }
}

}  // namespace sketchwarp::testing
