// Instructions that xsimd 8.1 lacks, or emulates slowly. This is the only place with intrinsics.
#pragma once

#include <cstdint>

#include "kernels/vector/target.hpp"

namespace sketchwarp::SKETCHWARP_ISA {

/// Bit i is set if lane i is true.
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

}  // namespace sketchwarp::SKETCHWARP_ISA
