// From values to codes, and from codes to blocks with a series in each lane. filters/routines.hpp has the contracts.
#pragma once

#include "kernels/filters/routines.hpp"
#include "simd/instructions.hpp"
#include "simd/loops.hpp"

namespace sketchwarp::SKETCHWARP_ISA {

using Codes = Vector<std::uint16_t>;

/// All the bits of the lanes that are above the limit, and none of the others.
inline Codes ones_if_above(Codes lanes, std::uint16_t limit) {
    return Codes(0) - xsimd::min(xsimd::ssub(lanes, Codes(limit)), Codes(1));
}

[[gnu::flatten]] inline bool encode(const EncodingJob& job) {
    using V = Vector<double>;
    const V scale(job.scale);
    const V step(1.0 / (1U << job.integer_shift));
    V error(0);
    const auto encode_vector = [&](const double* values, const double* lows, std::uint16_t* codes) {
        const V value = V::load_unaligned(values);
        const V low = V::load_unaligned(lows);
        const V position = xsimd::min(xsimd::max((value - low) * scale, V(0)), V(65535));
        store_as_codes(position, codes);
        error = xsimd::max(error, xsimd::abs(low + xsimd::floor(position * step) - value));
    };
    std::size_t at = 0;
    std::size_t phase = 0;
    const EncodingJob own = job;
    for (; at + V::size <= own.count; at += V::size) {
        encode_vector(own.values + at, own.low + phase, own.codes + at);
        phase = phase + V::size == own.period ? 0 : phase + V::size;
    }
    // The last few values are filled up with the low ends, whose codes are exact.
    double rest[V::size];
    std::uint16_t codes[V::size];
    for (std::size_t i = 0; i < V::size; ++i) rest[i] = at + i < own.count ? own.values[at + i] : own.low[phase + i];
    encode_vector(rest, own.low + phase, codes);
    for (std::size_t i = 0; at + i < own.count; ++i) own.codes[at + i] = codes[i];
    return own.integer_shift > 0 && lane_bits(error > V(0)) == 0;
}

inline void encode_bytes(const std::uint8_t* __restrict bytes, std::size_t count, std::uint16_t* __restrict codes) {
    for (std::size_t at = 0; at < count; ++at) codes[at] = static_cast<std::uint16_t>(bytes[at] << 8);
}

/// Takes 8 codes from each source at a time. Each 128-bit part of the 8 vectors is then a square of 8 sources by 8
/// codes, which has to be transposed.
///
/// Write a code's place in the square as 6 bits: 3 for its vector, then 3 for its lane. Interleaving vector r with
/// vector r + 4 rotates those bits left by one. So three rounds swap the vector with the lane.
[[gnu::flatten, gnu::noinline]] inline void gather(const std::uint16_t* const* sources, std::size_t count, Gain gain,
                                                   std::uint16_t* block) {
    for (std::size_t offset = 0; offset < count; offset += 8) {
        Codes tile[8];
        unrolled<8>([&](std::size_t r) { tile[r] = load_parts(sources + r, offset); });
        unrolled<3>([&](std::size_t) {
            Codes mixed[8];
            unrolled<4>([&](std::size_t r) {
                mixed[2 * r] = interleave<false>(tile[r], tile[r + 4]);
                mixed[2 * r + 1] = interleave<true>(tile[r], tile[r + 4]);
            });
            unrolled<8>([&](std::size_t r) { tile[r] = mixed[r]; });
        });
        unrolled<8>([&](std::size_t r) {
            const Codes scaled = low_product(tile[r] >> static_cast<int>(gain.shift), Codes(gain.factor));
            scaled.store_aligned(block + (offset + r) * Codes::size);
        });
    }
}

/// Calls `use(at, end)` with each end of each box of one vector of references, where `at` counts them. Past a lane's
/// last box the low end is the top and the high end 0, which is far from everything, and so keeps no column alive.
template <class T>
void for_each_box_end(const BoxingJob<T>& job, const std::uint32_t* lengths, auto use) {
    const std::size_t width = job.width;
    const std::size_t dimensions = job.dimensions;
    const auto point = [&](std::size_t p, std::size_t d) {
        return Codes::load_aligned(job.points + (p * dimensions + d) * Codes::size);
    };
    for (std::size_t first = 0, at = 0; first == 0 || first + width <= job.longest; first += width) {
        const bool is_plain = first + 2 * width <= job.shortest;
        // Otherwise the lanes differ in how many points their box takes: w, all that are left, or none.
        alignas(max_vector_bytes) std::uint16_t taken[Codes::size];
        for (std::size_t lane = 0; !is_plain && lane < Codes::size; ++lane) {
            const auto left = static_cast<std::int32_t>(lengths[lane] - first);
            const auto whole = static_cast<std::int32_t>(width);
            taken[lane] = left >= 2 * whole ? whole : left >= whole || first == 0 ? left : 0;
        }
        const std::size_t most = is_plain ? width : lesser(2 * width - 1, job.longest - first);
        for (std::size_t d = 0; d < dimensions; ++d) {
            Codes low(unreachable<std::uint16_t>);
            Codes high(0);
            for (std::size_t p = 0; p < most; ++p) {
                const Codes is_taken = is_plain ? ~Codes(0) : ones_if_above(Codes::load_aligned(taken), p);
                low = xsimd::min(low, point(first + p, d) | ~is_taken);
                high = xsimd::max(high, point(first + p, d) & is_taken);
            }
            use(at++, low);
            use(at++, high);
        }
    }
}

/// Lanes of bytes are made in two rounds, the even ones and then the odd ones, from the high halves of the codes.
template <class T>
[[gnu::flatten]] void make_boxes(const BoxingJob<T>& job) {
    constexpr std::size_t rounds = 2 / sizeof(T);
    for (std::size_t round = 0; round < rounds; ++round) {
        const std::uint16_t* sources[Codes::size];
        std::uint32_t lengths[Codes::size];
        for (std::size_t lane = 0; lane < Codes::size; ++lane) {
            sources[lane] = job.codes[lane * rounds + round];
            lengths[lane] = job.lengths[lane * rounds + round];
        }
        gather(sources, job.longest * job.dimensions, {}, job.points);
        for_each_box_end(job, lengths, [&](std::size_t at, Codes end) {
            T* const slot = job.boxes + at * Vector<T>::size;
            if constexpr (rounds == 2)
                end = round == 0 ? end >> 8 : (end & Codes(0xFF00)) | as<std::uint16_t>(Vector<T>::load_aligned(slot));
            as<T>(end).store_aligned(slot);
        });
    }
}

}  // namespace sketchwarp::SKETCHWARP_ISA
