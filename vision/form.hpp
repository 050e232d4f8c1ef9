#pragma once

#include <cstdint>

namespace sketchwarp::vision {

/// How a feature combines corners of the integral. The named forms have merged the corners that rectangles share.
enum class Form : std::uint8_t {
    halves,           ///< Coefficients 2, 1, 1, -1, -1, -2.
    thirds,           ///< 3, 3, 1, 1, -1, -1, -3, -3.
    checker,          ///< 4, 1, 1, 1, 1, -2, -2, -2, -2.
    negated_checker,  ///< 2, 2, 2, 2, -1, -1, -1, -1, -4.
    general,          ///< Three rectangles as `corners_of` lists them, with weights.
};
inline constexpr int form_count = 5;

/// The value of a named form, modulo 2^32, where `at(i)` is corner i: a word, or a vector of them.
template <Form form, class At>
[[gnu::always_inline]] inline auto combine(const At& at) {
    const auto twice = [](auto words) { return words + words; };
    if constexpr (form == Form::halves) {
        return twice(at(0) - at(5)) + (at(1) + at(2) - at(3) - at(4));
    } else if constexpr (form == Form::thirds) {
        const auto middle = at(0) + at(1) - at(6) - at(7);
        return twice(middle) + middle + (at(2) + at(3) - at(4) - at(5));
    } else if constexpr (form == Form::checker) {
        return twice(twice(at(0)) - at(5) - at(6) - at(7) - at(8)) + (at(1) + at(2) + at(3) + at(4));
    } else {
        static_assert(form == Form::negated_checker);
        return twice(at(0) + at(1) + at(2) + at(3) - twice(at(8))) - (at(4) + at(5) + at(6) + at(7));
    }
}

}  // namespace sketchwarp::vision
