// The inner loops of the search for a stump, in plain C++ that compilers vectorise. Compiled once for each instruction
// set, and once more for none, in the namespace that SKETCHWARP_ISA names.
#pragma once

#include <cstdint>

#include "vision/training/search_routines.hpp"

namespace sketchwarp::vision::SKETCHWARP_ISA {

template <Form form>
void evaluate_as(const PlacedFeature feature, const std::uint32_t* integrals, const float* gains, int count,
                 float* __restrict values) {
    for (int i = 0; i < count; ++i) {
        const std::uint32_t sum = combine<form>([&](int corner) { return (integrals + feature.corners[corner])[i]; });
        values[i] = static_cast<float>(static_cast<std::int32_t>(sum)) * gains[i];
    }
}

inline void evaluate(const PlacedFeature& feature, const std::uint32_t* integrals, const float* gains, int count,
                     float* values) {
    const auto loop = feature.form == Form::halves   ? evaluate_as<Form::halves>
                      : feature.form == Form::thirds ? evaluate_as<Form::thirds>
                                                     : evaluate_as<Form::checker>;
    loop(feature, integrals, gains, count, values);
}

struct Spread {
    float mean;
    float deviation;
};

/// From runs spread over the values. It only places the bins, so it need not be exact.
inline Spread estimate_spread(const float* values, int count) {
    constexpr int run = 16;
    constexpr int runs = 32;
    if (count < run) return {0, 0.1F};
    float sums[run] = {};
    float squares[run] = {};
    for (int r = 0; r < runs; ++r) {
        const float* some = values + static_cast<std::int64_t>(count - run) * r / (runs - 1);
#pragma GCC unroll 1
        for (int i = 0; i < run; ++i) {
            sums[i] += some[i];
            squares[i] += some[i] * some[i];
        }
    }
    float mean = 0;
    float mean_square = 0;
    for (int i = 0; i < run; ++i) {
        mean += sums[i] / (run * runs);
        mean_square += squares[i] / (run * runs);
    }
    const float variance = mean_square - mean * mean;
    return {mean, variance > 1e-12F ? __builtin_sqrtf(variance) : 1e-6F};
}

inline int append_bins(const float* values, int count, int bins, std::uint16_t* __restrict codes) {
    constexpr float deviations = 2.5F;
    const Spread spread = estimate_spread(values, count);
    const float low = spread.mean - deviations * spread.deviation;
    const auto last = static_cast<float>(bins - 3);
    const float scale = (last + 1) / (2 * deviations * spread.deviation);
    const auto bin_of = [=](float value) {
        const float place = (value - low) * scale;
        const float raised = place > 0 ? place : 0;
        return static_cast<int>(raised < last ? raised : last) + (value >= 0) + (value > 0);
    };
    for (int i = 0; i < count; ++i) codes[i] = codes[i] * bins + bin_of(values[i]);
    return bin_of(0);
}

/// How far ahead codes are fetched. Each is read once a round, from main memory.
constexpr int prefetched_codes = 1024;

/// For each of two features, the weight below each bin and, last, in all.
using RunningWeights = std::int32_t[2][coarse_bins + 1];

/// One pass fills the joint histogram of two features, at the cost of one. Its margins are theirs.
inline void weigh_bins(const std::uint16_t* codes, const std::int32_t* weights, int count, RunningWeights& running) {
    alignas(64) std::int32_t joint[coarse_bins * coarse_bins] = {};
    constexpr int line = 32;
    int i = 0;
    for (; i + line <= count; i += line) {
        __builtin_prefetch(codes + i + prefetched_codes);
#pragma GCC unroll 32
        for (int j = 0; j < line; ++j) joint[codes[i + j]] += weights[i + j];
    }
    for (; i < count; ++i) joint[codes[i]] += weights[i];

    std::int32_t second[coarse_bins] = {};
    running[0][0] = running[1][0] = 0;
    for (int row = 0; row < coarse_bins; ++row) {
        std::int32_t in_row = 0;
        for (int column = 0; column < coarse_bins; ++column) {
            in_row += joint[row * coarse_bins + column];
            second[column] += joint[row * coarse_bins + column];
        }
        running[0][row + 1] = running[0][row] + in_row;
    }
    for (int bin = 0; bin < coarse_bins; ++bin) running[1][bin + 1] = running[1][bin] + second[bin];
}

/// Floats from 0 up are ordered as their bits are, and a maximum of integers vectorises.
template <bool is_gentle>
MeritRange rate(const std::int32_t* positives, const std::int32_t* negatives, int zero_bin) {
    const Mass all{positives[coarse_bins], negatives[coarse_bins]};
    std::int32_t least = 0;
    std::int32_t most = 0;
    for (int bin = 0; bin < coarse_bins; ++bin) {
        const Mass start{positives[bin], negatives[bin]};
        const Mass end{positives[bin + 1], negatives[bin + 1]};
        const auto reached = __builtin_bit_cast(std::int32_t, merit<float, is_gentle>(start, all));
        const auto bound =
            __builtin_bit_cast(std::int32_t, merit_bound<float, is_gentle>(start, end, all)) & -(bin != zero_bin);
        least = reached > least ? reached : least;
        most = bound > most ? bound : most;
    }
    return {__builtin_bit_cast(float, least), __builtin_bit_cast(float, most > least ? most : least)};
}

inline void rate_pair(const std::uint16_t* codes, const std::uint8_t* zero_bins, const WeightedSamples& samples,
                      MeritRange* ranges) {
    RunningWeights positives;
    RunningWeights negatives;
    weigh_bins(codes, samples.weights, samples.positives, positives);
    weigh_bins(codes + samples.positives, samples.weights + samples.positives, samples.count - samples.positives,
               negatives);
    for (int i = 0; i < 2; ++i)
        ranges[i] = (samples.is_gentle ? rate<true> : rate<false>)(positives[i], negatives[i], zero_bins[i]);
}

constexpr SearchRoutines search_routines{evaluate, append_bins, rate_pair};

}  // namespace sketchwarp::vision::SKETCHWARP_ISA
