// Instructions that xsimd 8.1 lacks, or emulates slowly. This is the only place with intrinsics.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "simd/target.hpp"

namespace sketchwarp::SKETCHWARP_ISA {

/// Bit i is set if lane i is true: the lanes (true, false, true, true) give 0b1101.
template <class T>
std::uint64_t lane_bits(xsimd::batch_bool<T, Arch> lanes) {
#if defined(__AVX512BW__)
    return lanes.data;
#elif defined(__AVX2__)
    const auto bits = reinterpret_cast<__m256i>(lanes.data);
    if constexpr (sizeof(T) == 8) return _mm256_movemask_pd(_mm256_castsi256_pd(bits));
    if constexpr (sizeof(T) == 4) return _mm256_movemask_ps(_mm256_castsi256_ps(bits));
    if constexpr (sizeof(T) == 2) {
        return _mm_movemask_epi8(_mm_packs_epi16(_mm256_castsi256_si128(bits), _mm256_extracti128_si256(bits, 1)));
    }
    return static_cast<std::uint32_t>(_mm256_movemask_epi8(bits));
#elif defined(__SSE4_2__)
    const auto bits = reinterpret_cast<__m128i>(lanes.data);
    if constexpr (sizeof(T) == 8) return _mm_movemask_pd(_mm_castsi128_pd(bits));
    if constexpr (sizeof(T) == 4) return _mm_movemask_ps(_mm_castsi128_ps(bits));
    if constexpr (sizeof(T) == 2) return _mm_movemask_epi8(_mm_packs_epi16(bits, _mm_setzero_si128()));
    return _mm_movemask_epi8(bits);
#else
    std::uint64_t bits = 0;
    for (std::size_t lane = 0; lane < lanes.size; ++lane) bits |= std::uint64_t{lanes.data[lane] & 1U} << lane;
    return bits;
#endif
}

/// The same bits as lanes of another type. xsimd's own cast changed its signature between releases.
template <class To, class From>
Vector<To> as(Vector<From> lanes) {
    return reinterpret_cast<typename Vector<To>::register_type>(lanes.data);
}

/// The minimum of lanes that are not negative. Such doubles are in the same order as the integers that their bits
/// spell, and AVX-512 compares integers on parts of the core that the multiplications leave free.
template <class T>
Vector<T> least_of(Vector<T> a, Vector<T> b) {
#if defined(__AVX512BW__)
    if constexpr (std::is_same_v<T, double>) return as<T>(xsimd::min(as<std::int64_t>(a), as<std::int64_t>(b)));
#endif
    return xsimd::min(a, b);
}

/// The high 16 bits of each lane's product. Signed lanes must have equal signs.
template <class T>
Vector<std::uint16_t> high_product(Vector<T> a, Vector<T> b) {
    constexpr bool is_signed = std::is_signed_v<T>;
#if defined(__AVX512BW__)
    return is_signed ? _mm512_mulhi_epi16(a, b) : _mm512_mulhi_epu16(a, b);
#elif defined(__AVX2__)
    return is_signed ? _mm256_mulhi_epi16(a, b) : _mm256_mulhi_epu16(a, b);
#elif defined(__SSE4_2__)
    return is_signed ? _mm_mulhi_epi16(a, b) : _mm_mulhi_epu16(a, b);
#else
    const uint16x8_t x = as<std::uint16_t>(is_signed ? xsimd::abs(a) : a);
    const uint16x8_t y = as<std::uint16_t>(is_signed ? xsimd::abs(b) : b);
    return vuzp2q_u16(vreinterpretq_u16_u32(vmull_u16(vget_low_u16(x), vget_low_u16(y))),
                      vreinterpretq_u16_u32(vmull_high_u16(x, y)));
#endif
}

template <class T>
Vector<std::uint16_t> high_square(Vector<T> lanes) {
    return high_product(lanes, lanes);
}

/// Writes the whole part of each lane, which is from 0 to 65535.
inline void store_as_codes(Vector<double> lanes, std::uint16_t* codes) {
    using Doubles [[gnu::vector_size(sizeof(lanes))]] = double;
    using Integers [[gnu::vector_size(sizeof(lanes) / 2)]] = std::int32_t;
    using Halves [[gnu::vector_size(sizeof(lanes) / 4)]] = std::uint16_t;
    const auto whole = __builtin_convertvector(reinterpret_cast<Doubles>(lanes.data), Integers);
#if defined(__AVX512BW__)
    const auto halves = _mm256_cvtepi32_epi16(reinterpret_cast<__m256i>(whole));
#elif defined(__AVX2__)
    const auto halves = _mm_packus_epi32(reinterpret_cast<__m128i>(whole), reinterpret_cast<__m128i>(whole));
#else
    const auto halves = __builtin_convertvector(whole, Halves);
#endif
    __builtin_memcpy(codes, &halves, sizeof(Halves));
}

/// The sum of the absolute differences of each 8 bytes.
inline Vector<std::uint64_t> sums_of_gaps(Vector<std::uint8_t> a, Vector<std::uint8_t> b) {
#if defined(__AVX512BW__)
    return _mm512_sad_epu8(a, b);
#elif defined(__AVX2__)
    return _mm256_sad_epu8(a, b);
#elif defined(__SSE4_2__)
    return _mm_sad_epu8(a, b);
#else
    return vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vabdq_u8(a, b))));
#endif
}

/// Also for bytes, which x86 shifts only in pairs.
template <class T>
Vector<T> shift_right(Vector<T> lanes, int bits) {
    const auto shifted = as<T>(as<std::uint16_t>(lanes) >> bits);
    return sizeof(T) == 1 ? shifted & Vector<T>(static_cast<T>(0xFF >> bits)) : shifted;
}

/// The low 16 bits of each product.
inline Vector<std::uint16_t> low_product(Vector<std::uint16_t> a, Vector<std::uint16_t> b) {
    using Lanes [[gnu::vector_size(sizeof(a))]] = std::uint16_t;
    return reinterpret_cast<decltype(a.data)>(reinterpret_cast<Lanes>(a.data) * reinterpret_cast<Lanes>(b.data));
}

/// Moves each lane up by one, and brings in the last lane of `before`: (a b c d) and (e f g h) give (d e f g).
inline Vector<double> shift_in(Vector<double> before, Vector<double> lanes) {
#if defined(__AVX512BW__)
    return _mm512_permutex2var_pd(before, _mm512_setr_epi64(7, 8, 9, 10, 11, 12, 13, 14), lanes);
#elif defined(__AVX2__)
    return _mm256_shuffle_pd(_mm256_permute2f128_pd(before, lanes, 0x21), lanes, 0b0101);
#elif defined(__SSE4_2__)
    return _mm_shuffle_pd(before, lanes, 0b01);
#else
    return vextq_f64(before, lanes, 1);
#endif
}

/// Fills 128-bit part p of a vector from `sources[8 * p] + offset`.
inline Vector<std::uint16_t> load_parts(const std::uint16_t* const* sources, std::size_t offset) {
#if defined(__SSE4_2__)
    const auto part = [&](int p) { return _mm_loadu_si128(reinterpret_cast<const __m128i*>(sources[8 * p] + offset)); };
#endif
#if defined(__AVX512BW__)
    const __m512i low_half = _mm512_inserti32x4(_mm512_castsi128_si512(part(0)), part(1), 1);
    return _mm512_inserti32x4(_mm512_inserti32x4(low_half, part(2), 2), part(3), 3);
#elif defined(__AVX2__)
    return _mm256_set_m128i(part(1), part(0));
#elif defined(__SSE4_2__)
    return part(0);
#else
    return vld1q_u16(sources[0] + offset);
#endif
}

/// Within each 128-bit part, alternates the lanes of the low or the high halves of `a` and `b`. The low halves
/// give a0 b0 a1 b1 a2 b2 a3 b3.
template <bool High>
Vector<std::uint16_t> interleave(Vector<std::uint16_t> a, Vector<std::uint16_t> b) {
#if defined(__AVX512BW__)
    return High ? _mm512_unpackhi_epi16(a, b) : _mm512_unpacklo_epi16(a, b);
#elif defined(__AVX2__)
    return High ? _mm256_unpackhi_epi16(a, b) : _mm256_unpacklo_epi16(a, b);
#elif defined(__SSE4_2__)
    return High ? _mm_unpackhi_epi16(a, b) : _mm_unpacklo_epi16(a, b);
#else
    return High ? vzip2q_u16(a, b) : vzip1q_u16(a, b);
#endif
}

/// `sums + more` where the value is above the limit, and `sums` elsewhere. In 16 bits the sum stops at the top.
template <class T>
Vector<T> saturating_sum_if_above(Vector<T> sums, Vector<T> more, Vector<T> values, Vector<T> limit) {
#if defined(__AVX512BW__)
    if constexpr (std::is_integral_v<T>)
        return _mm512_mask_adds_epu16(sums, _mm512_cmpgt_epu16_mask(values, limit), sums, more);
    else
        return _mm512_mask_add_pd(sums, (values > limit).data, sums, more);
#else
    if constexpr (std::is_integral_v<T>)
        return xsimd::sadd(sums, more & ~Vector<T>((xsimd::min(values, limit) == values).data));
    else
        return sums + (more & Vector<T>(reinterpret_cast<typename Vector<T>::register_type>((values > limit).data)));
#endif
}

/// `sums + more` in the chosen lanes, and `sums` in the others.
inline Vector<std::int32_t> add_where(Vector<float>::batch_bool_type chosen, Vector<std::int32_t> sums,
                                      Vector<std::int32_t> more) {
#if defined(__AVX512BW__)
    return _mm512_mask_add_epi32(sums, chosen.data, sums, more);
#else
    return sums + (more & Vector<std::int32_t>(reinterpret_cast<Vector<std::int32_t>::register_type>(chosen.data)));
#endif
}

#if defined(__AVX512BW__)
/// Each lane becomes `table[lane]`, for a table of 64 values. Only AVX-512 has such an instruction.
inline Vector<std::uint16_t> look_up(const std::uint16_t* table, Vector<std::uint16_t> places) {
    return _mm512_permutex2var_epi16(_mm512_loadu_si512(table), places, _mm512_loadu_si512(table + 32));
}
#endif

}  // namespace sketchwarp::SKETCHWARP_ISA
