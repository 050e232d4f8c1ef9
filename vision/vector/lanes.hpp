// Moves between lanes and changes of type, which xsimd 8.1 lacks or spells unlike its later versions.
#pragma once

#include <cstdint>
#include <cstring>
#include <utility>

#include "simd/instructions.hpp"

namespace sketchwarp::vision::SKETCHWARP_ISA {

using sketchwarp::SKETCHWARP_ISA::add_where;
using sketchwarp::SKETCHWARP_ISA::lane_bits;
using sketchwarp::SKETCHWARP_ISA::Vector;

using Words = Vector<std::uint32_t>;
using Ints = Vector<std::int32_t>;
using Floats = Vector<float>;
using Doubles = Vector<double>;

constexpr int lanes = Words::size;

/// A Words or Floats in double precision: the lower lanes, and the upper.
struct DoublePair {
    Doubles low;
    Doubles high;
};

// The compiler's own vectors, which its shuffles and conversions take.
using RawInts [[gnu::vector_size(4 * lanes)]] = std::int32_t;
using RawFloats [[gnu::vector_size(4 * lanes)]] = float;
using RawDoublePair [[gnu::vector_size(8 * lanes)]] = double;
using EachLane = std::make_integer_sequence<int, lanes>;

inline RawInts raw(Words words) { return reinterpret_cast<RawInts>(words.data); }
inline Words words_of(RawInts ints) { return reinterpret_cast<Words::register_type>(ints); }

/// Takes the words as signed.
inline Floats to_floats(Words words) {
    return reinterpret_cast<Floats::register_type>(__builtin_convertvector(raw(words), RawFloats));
}

template <class Raw>
DoublePair widened(Raw values) {
    const auto wide = __builtin_convertvector(values, RawDoublePair);
    return __builtin_bit_cast(DoublePair, wide);
}

inline DoublePair to_doubles(Floats floats) { return widened(reinterpret_cast<RawFloats>(floats.data)); }

/// Takes the words as unsigned.
inline DoublePair to_doubles(Words words) {
    const DoublePair centred = widened(raw(words - Words(0x80000000U)));
    return {centred.low + Doubles(0x1p31), centred.high + Doubles(0x1p31)};
}

inline Floats to_floats(const DoublePair& pair) {
    return reinterpret_cast<Floats::register_type>(
        __builtin_convertvector(__builtin_bit_cast(RawDoublePair, pair), RawFloats));
}

/// Lane i of the result is lane `source(i)` of `a` followed by `b`. As floats, x86 has more shuffles to choose from.
template <auto source>
Words shuffled(Words a, Words b) {
    return [&]<int... lane>(std::integer_sequence<int, lane...>) {
        return words_of(reinterpret_cast<RawInts>(__builtin_shufflevector(
            reinterpret_cast<RawFloats>(a.data), reinterpret_cast<RawFloats>(b.data), source(lane)...)));
    }
    (EachLane());
}

constexpr int last_lane(int /*lane*/) { return lanes - 1; }

template <int distance>
constexpr int lane_before(int lane) {
    return lanes + lane - distance;
}

/// Lane i becomes the sum of lanes 0 to i.
template <int distance = 1>
Words running_sums(Words words) {
    if constexpr (distance == lanes) {
        return words;
    } else {
        return running_sums<2 * distance>(words + shuffled<lane_before<distance>>(Words(0U), words));
    }
}

/// Each group of lanes takes the even (or odd) blocks of that group of one vector, and then those of the other.
template <int block, int group, int odd>
constexpr int unzipped(int lane) {
    const int place = lane % (group / 2);
    const int source = lane / group * group + (2 * (place / block) + odd) * block + place % block;
    return lane % group < group / 2 ? source : lanes + source;
}

/// Transposes a square: first its blocks of 4 x 4 in themselves, then the blocks. Each shuffle is one instruction.
template <int distance = 1>
[[gnu::always_inline]] inline void transpose(Words (&rows)[lanes]) {
    constexpr int block = distance < 4 ? 1 : 4;
    constexpr int group = distance < 4 ? 4 : lanes;
#pragma GCC unroll 16
    for (int row = 0; row < lanes; ++row) {
        if ((row & distance) != 0) continue;
        const Words upper = rows[row];
        rows[row] = shuffled<unzipped<block, group, 0>>(upper, rows[row + distance]);
        rows[row + distance] = shuffled<unzipped<block, group, 1>>(upper, rows[row + distance]);
    }
    if constexpr (2 * distance < lanes) transpose<2 * distance>(rows);
}

/// For each of a vector of rising indices, that value in the low half of a word and the next in the high half.
/// May read 64 values from the first index.
inline Words load_pairs(const std::uint16_t* values, const std::int32_t* indices) {
#if defined(__AVX512BW__)
    if (indices[lanes - 1] - indices[0] < 63) {
        using namespace sketchwarp::SKETCHWARP_ISA;
        const Words first = as<std::uint32_t>(Ints::load_unaligned(indices) - Ints(indices[0]));
        const Words places = first + (first << 16) + Words(1U << 16);
        return as<std::uint32_t>(look_up(values + indices[0], as<std::uint16_t>(places)));
    }
#endif
    const auto pair = [&](int lane) {
        std::int32_t both = 0;
        std::memcpy(&both, values + indices[lane], sizeof both);
        return both;
    };
    return [&]<int... lane>(std::integer_sequence<int, lane...>) { return words_of(RawInts{pair(lane)...}); }
    (EachLane());
}

}  // namespace sketchwarp::vision::SKETCHWARP_ISA
