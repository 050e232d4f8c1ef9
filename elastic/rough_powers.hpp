// Powers of 2 for soft-DTW, on a double or a vector of them, with the same bits on every instruction set.
//
// The rough power of 2 runs straight between the true ones at whole numbers: for x = 3.25 it is 2^3 * 1.25. That is how
// a double is stored, with 3 in the exponent and 0.25 in the fraction, so it and its inverse are each a shift of bits.
// Being rough loses nothing when the two are used as a pair, to store numbers beyond a double's range.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

namespace sketchwarp {

/// vector/cell.hpp has this for the lanes.
inline double number_of(double value) { return value; }

/// Unsigned integers of a number's shape.
template <class Number>
struct BitsOf {
    using Type = std::uint64_t;
};

namespace rough {

/// x + lift lies from 64 up to 128, so its fraction's top 6 bits are its whole part, and the other 46 its fraction.
constexpr double lift = 64 + 58;
constexpr int whole_bits = 6;
constexpr std::uint64_t bits_of_64 = std::uint64_t{1023 + 6} << 52;
constexpr std::uint64_t bits_of_least_power = std::uint64_t{1023 - 58} << 52;

}  // namespace rough

/// For x below 6, to 46 bits. Below -58, where it is lost in any sum with 1, x counts as -58.
template <class Number>
Number rough_power_of_two(Number x) {
    using std::max;
    using Bits = typename BitsOf<Number>::Type;
    const auto lifted = __builtin_bit_cast(Bits, max(x + rough::lift, Number(64)));
    constexpr std::uint64_t change = rough::bits_of_least_power - (rough::bits_of_64 << rough::whole_bits);
    return __builtin_bit_cast(Number, (lifted << rough::whole_bits) + Bits(change));
}

/// Its inverse, rounded to the nearest.
template <class Number>
Number rough_logarithm(Number power) {
    using Bits = typename BitsOf<Number>::Type;
    constexpr std::uint64_t change = (1U << (rough::whole_bits - 1)) - rough::bits_of_least_power;
    const Bits lifted =
        ((__builtin_bit_cast(Bits, power) + Bits(change)) >> rough::whole_bits) + Bits(rough::bits_of_64);
    return __builtin_bit_cast(Number, lifted) - rough::lift;
}

/// The true 2^x for |x| <= 1/2, to 1 part in 10^14: the Taylor series up to x^11, as two shorter chains.
template <class Number>
Number small_power_of_two(Number x) {
    constexpr auto term = [](int k) {
        double value = 1;
        for (int i = 1; i <= k; ++i) value *= 0.693147180559945309417 / i;
        return value;
    };
    constexpr double c[] = {term(0), term(1), term(2), term(3), term(4),  term(5),
                            term(6), term(7), term(8), term(9), term(10), term(11)};
    const Number y = x * x;
    const Number even = ((((y * c[10] + c[8]) * y + c[6]) * y + c[4]) * y + c[2]) * y + c[0];
    const Number odd = ((((y * c[11] + c[9]) * y + c[7]) * y + c[5]) * y + c[3]) * y + c[1];
    return even + odd * x;
}

}  // namespace sketchwarp
