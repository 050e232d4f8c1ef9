// From values to codes, and from codes to blocks with a series in each lane. filters/routines.hpp has the contracts.
#pragma once

#include "kernels/filters/routines.hpp"
#include "simd/instructions.hpp"
#include "simd/loops.hpp"

namespace sketchwarp::SKETCHWARP_ISA {

using Codes = Vector<std::uint16_t>;

template <class V>
V gap(V a, V b) {
    return xsimd::max(a, b) - xsimd::min(a, b);
}

inline Codes vector_at(const std::uint16_t* vectors, std::size_t index) {
    return Codes::load_aligned(vectors + index * Codes::size);
}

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

/// For references of one length, which box of each takes the points left over. The choice moves every later border, and
/// boxes are smallest when borders fall on long steps, such as the pen's jumps. A sum that wraps only makes it worse.
Codes widest_boxes(const std::uint16_t* points, std::size_t length, auto dimensions, auto width) {
    const auto step_to = [&](std::size_t point) {
        Codes step(0);
        for (std::size_t at = point * dimensions; at < (point + 1) * dimensions; ++at)
            step += gap(vector_at(points, at), vector_at(points, at - dimensions)) >> 8;
        return step;
    };
    Codes best(0);
    Codes gain(0x8000);
    Codes best_gain = gain;
    for (std::size_t box = 1; box < length / width; ++box) {
        gain += step_to(box * width) - step_to(box * width + length % width);
        best = xsimd::max(best, Codes(box) & ones_if_above(xsimd::ssub(gain, best_gain), 0));
        best_gain = xsimd::max(best_gain, gain);
    }
    return best;
}

/// Calls `use(at, end)` with each end of each box of one vector of references, where `at` counts them. Past a lane's
/// last box the low end is the top and the high end 0, which is far from everything, and so keeps no column alive.
void for_each_box_end(const std::uint16_t* points, const std::uint32_t* lengths, std::size_t shortest,
                      std::size_t longest, auto dimensions, auto width, auto use) {
    std::size_t first = 0;
    std::size_t at = 0;
    // `is_taken(p)` has all the bits of the lanes whose box takes its point p.
    const auto enclose = [&](auto count, auto is_taken) {
        for (std::size_t d = 0; d < dimensions; ++d) {
            Codes low(unreachable<std::uint16_t>);
            Codes high(0);
            for (std::size_t p = 0; p < count; ++p) {
                const Codes point = vector_at(points, (first + p) * dimensions + d);
                low = xsimd::min(low, point | ~is_taken(p));
                high = xsimd::max(high, point & is_taken(p));
            }
            use(at++, low);
            use(at++, high);
        }
    };
    const auto in_every_lane = [](std::size_t /*p*/) { return Codes(unreachable<std::uint16_t>); };
    if (const std::size_t left_over = longest % width;
        shortest == longest && longest > width && longest < 65536 && left_over > 0) {
        const Codes widest = widest_boxes(points, longest, dimensions, width);
        for (std::size_t box = 0; box < longest / width; ++box, first += width) {
            const Codes is_before = ones_if_above(widest, box);
            const Codes is_not_after = box == 0 ? in_every_lane(0) : ones_if_above(widest, box - 1);
            enclose(width + left_over, [&](std::size_t p) {
                return p < left_over ? is_not_after : p < width ? in_every_lane(p) : ~is_before;
            });
        }
        return;
    }
    for (; first + 2 * width <= shortest; first += width) enclose(width, in_every_lane);
    if (shortest == longest) return enclose(longest - first, in_every_lane);

    // From here on the lanes differ in how many points their box takes: w, all that are left, or none.
    for (; first == 0 || first + width <= longest; first += width) {
        alignas(max_vector_bytes) std::uint16_t taken[Codes::size];
        const auto whole = static_cast<std::int32_t>(width);
        const std::int32_t fewest = first == 0 ? 0 : whole;
        for (std::size_t lane = 0; lane < Codes::size; ++lane) {
            const auto left = static_cast<std::int32_t>(lengths[lane] - first);
            taken[lane] = left >= 2 * whole ? whole : left >= fewest ? left : 0;
        }
        enclose(lesser(2 * width - 1, longest - first),
                [&](std::size_t p) { return ones_if_above(Codes::load_aligned(taken), p); });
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
        const auto store = [=, boxes = job.boxes](std::size_t at, Codes end) {
            T* const slot = boxes + at * Vector<T>::size;
            if constexpr (rounds == 2)
                end = round == 0 ? end >> 8 : (end & Codes(0xFF00)) | as<std::uint16_t>(Vector<T>::load_aligned(slot));
            as<T>(end).store_aligned(slot);
        };
        // Sketches have two dimensions and two points a box. As constants, those halve the time.
        constexpr std::integral_constant<std::size_t, 2> two;
        if (job.dimensions == two && job.width == two)
            for_each_box_end(job.points, lengths, job.shortest, job.longest, two, two, store);
        else
            for_each_box_end(job.points, lengths, job.shortest, job.longest, job.dimensions, job.width, store);
    }
}

}  // namespace sketchwarp::SKETCHWARP_ISA
