// For each point of a group of adjacent windows, a range that holds its z-normalised value in every one of them.
// Each lane has a group of its own. Nothing is carried from one group to the next, so a spike or an offset can only
// loosen the ranges of the groups that contain it.
//
// The claim is that the range holds the value that `z_normalise` gives, with room to spare for rounding the pattern to
// floats. Write u for 2^-24, y for a value less the group's middle one, n <= 2m for the group's points, and T for the
// sum of their y^2. Each y is within 2u of itself, and T is between 2^-60 and 2^60, so underflow does not count.
//
// - A window's sums S of y and Q of y^2 take fewer than 32 + n/32 + 2 * windows additions in a row, and no partial sum
//   exceeds sqrt(nT) or T. Let g be u times 8 more than that number. Then S is within g sqrt(2mT), and Q within gT.
// - So the mean is within 1.5g sqrt(T/m). We allow 2g sqrt(T/m), which leaves over 20u sqrt(T/m) for the few roundings
//   of values of that size.
// - As |S| <= sqrt(mT), S^2/m is within 3gT, and V = Q - S^2/m within 4gT and a few uT. We allow 5gT.
// - `z_normalise` works on values of range 1, whose deviation is at least 1 / sqrt(2m). So its own errors, both
//   absolute and relative, are below (m + 4) sqrt(2m) 2^-53, which is below u for the m that is allowed.
// - The other roundings are relative to the value, and add up to less than 16u. We allow 32u. That includes the
//   pattern's, as |q| <= |z| + |z - q|, and errors relative to a cost are allowed for in group_bounds.cpp.
//
// Raw values have only the last kind of error. Clamping both series to the same range can only lower a cost.
#pragma once

#include <cmath>

#include "search/subsequences/routines.hpp"
#include "simd/instructions.hpp"
#include "simd/loops.hpp"

namespace sketchwarp::SKETCHWARP_ISA {

using Floats = Vector<float>;
using subsequences::GroupJob;

/// Takes one channel's y to its range.
struct ChannelRanges {
    Floats mean;
    Floats gain;
    Floats spread;
    Floats margin;

    Floats centre(Floats y) const { return (y - mean) * gain; }
    Floats radius(Floats y) const { return multiply_add(xsimd::abs(y - mean), spread, margin); }
};

class GroupRanges {
public:
    /// Writes each point's y for each channel, and the ranges of each channel.
    static void lay_out(const GroupJob& job, Floats* values, ChannelRanges* ranges) {
        for (std::size_t d = 0; d < job.cost.dimensions(); ++d) ranges[d] = GroupRanges(job, d, values + d).ranges();
    }

private:
    static constexpr std::size_t lanes = Floats::size;
    static constexpr float unit = 0x1p-24F;
    static constexpr std::size_t sum_block = 32;

    struct Sums {
        Floats values = Floats(0);
        Floats squares = Floats(0);

        void add(Floats y) { values += y, squares = multiply_add(y, y, squares); }
        void add(const Sums& other) { values += other.values, squares += other.squares; }
    };

    /// The extremes among a group's windows of S and V, and T.
    struct Moments {
        Floats least_sum, greatest_sum, least_variation, greatest_variation, total;
    };

    GroupRanges(const GroupJob& job, std::size_t channel, Floats* values)
        : job_(job), channel_(channel), stride_(job.cost.dimensions()), span_(job.span()), values_(values) {}

    double recorded(std::size_t lane, std::size_t t) const { return job_.points[lane][t * stride_ + channel_]; }
    double origin(std::size_t lane) const { return job_.znorm ? recorded(lane, span_ / 2) : job_.origin[channel_]; }
    float& value(std::size_t lane, std::size_t t) const {
        return reinterpret_cast<float*>(values_ + t * stride_)[lane];
    }

    ChannelRanges ranges() const {
        if (stride_ == 1 && span_ >= lanes) {
            fill_by_squares();
        } else {
            for (std::size_t lane = 0; lane < lanes; ++lane) fill_lane(lane, job_.scale);
        }
        if (!job_.znorm) {
            const Floats top(subsequences::greatest_float);
            for (std::size_t t = 0; t < span_; ++t)
                values_[t * stride_] = xsimd::min(xsimd::max(values_[t * stride_], -top), top);
            return {Floats(0), Floats(1), Floats(32 * unit), Floats(0)};
        }

        Moments found = moments();
        if (auto unfit = lane_bits((found.total < Floats(0x1p-60F)) | (found.total > Floats(0x1p60F))); unfit != 0) {
            for (; unfit != 0; unfit &= unfit - 1) rescale_lane(__builtin_ctzll(unfit));
            found = moments();
        }
        return ranges_from(found);
    }

    /// Reads as many points of each lane as there are lanes, and transposes that square.
    void fill_by_squares() const {
        double origins[lanes];
        for (std::size_t lane = 0; lane < lanes; ++lane) origins[lane] = origin(lane);
        const Vector<double> scale(job_.scale);
        for (std::size_t next = 0; next < span_; next += lanes) {
            const std::size_t first = lesser(next, span_ - lanes);
            Floats square[lanes];
            unrolled<lanes>([&](std::size_t lane) {
                const auto half = [&](std::size_t t) {
                    return (Vector<double>::load_unaligned(job_.points[lane] + t) - origins[lane]) * scale;
                };
                square[lane] = narrowed(half(first), half(first + lanes / 2));
            });
            unrolled<__builtin_ctzll(lanes)>([&](std::size_t) __attribute__((always_inline)) {
                Floats zipped[lanes];
                unrolled<lanes / 2>([&](std::size_t i) {
                    zipped[2 * i] = zip<false>(square[i], square[i + lanes / 2]);
                    zipped[2 * i + 1] = zip<true>(square[i], square[i + lanes / 2]);
                });
                unrolled<lanes>([&](std::size_t i) { square[i] = zipped[i]; });
            });
            unrolled<lanes>([&](std::size_t i) { values_[first + i] = square[i]; });
        }
    }

    void fill_lane(std::size_t lane, double scale) const {
        const double from = origin(lane);
        for (std::size_t t = 0; t < span_; ++t) value(lane, t) = static_cast<float>((recorded(lane, t) - from) * scale);
    }

    /// Afterwards T is 0 only if the group is flat. Values at the very ends of a double's range are given up: they
    /// become a constant other than 0, of whose windows nothing is known.
    void rescale_lane(std::size_t lane) const {
        const double from = origin(lane);
        double peak = 0;
        for (std::size_t t = 0; t < span_; ++t) peak = greater(peak, __builtin_fabs(recorded(lane, t) - from));
        if (peak == 0) return;
        if (peak > 0x1p-900 && peak < 0x1p1000) return fill_lane(lane, 1 / peak);
        for (std::size_t t = 0; t < span_; ++t) value(lane, t) = 1;
    }

    [[gnu::noinline]] Moments moments() const {
        const std::size_t m = job_.m;
        const Floats* const y = values_;
        const std::size_t stride = stride_;
        Sums window;
        for (std::size_t first = 0; first < m; first += sum_block) {
            Sums even;
            Sums odd;
            const std::size_t last = lesser(first + sum_block, m);
            for (std::size_t t = first; t + 1 < last; t += 2) even.add(y[t * stride]), odd.add(y[(t + 1) * stride]);
            if (last % 2 == 1) even.add(y[(last - 1) * stride]);
            even.add(odd);
            window.add(even);
        }

        const Floats share(-1.0F / static_cast<float>(m));
        const auto variation = [&] { return multiply_add(window.values * share, window.values, window.squares); };
        Moments found{window.values, window.values, variation(), variation(), window.squares};
        for (std::size_t t = m; t < span_; ++t) {
            const Floats enters = y[t * stride];
            const Floats leaves = y[(t - m) * stride];
            window.add({enters - leaves, enters * enters - leaves * leaves});
            found = {xsimd::min(found.least_sum, window.values), xsimd::max(found.greatest_sum, window.values),
                     xsimd::min(found.least_variation, variation()), xsimd::max(found.greatest_variation, variation()),
                     multiply_add(enters, enters, found.total)};
        }
        return found;
    }

    ChannelRanges ranges_from(const Moments& found) const {
        const Floats m(static_cast<float>(job_.m));
        const std::size_t additions = sum_block + span_ / sum_block + 2 * job_.windows;
        const float error = unit * static_cast<float>(additions + 8);
        const Floats doubt = found.total * (5 * error);
        const Floats greatest_gain = xsimd::sqrt(m / (found.least_variation - doubt));
        const Floats least_gain = xsimd::sqrt(m / (found.greatest_variation + doubt));
        const Floats mean_radius =
            (found.greatest_sum - found.least_sum) / (m + m) + xsimd::sqrt(found.total / m) * (2 * error);

        // A flat group is all zeros. One that may have a flat window among others could be anything.
        const auto is_known = found.least_variation > doubt + doubt;
        const Floats zero(0);
        const Floats otherwise = xsimd::select(found.total == zero, zero, Floats(subsequences::greatest_float));
        return {(found.least_sum + found.greatest_sum) / (m + m),
                xsimd::select(is_known, (greatest_gain + least_gain) * 0.5F, zero),
                xsimd::select(is_known, (greatest_gain - least_gain) * 0.5F + greatest_gain * (32 * unit), zero),
                xsimd::select(is_known, mean_radius * greatest_gain, otherwise)};
    }

    const GroupJob& job_;
    std::size_t channel_;
    std::size_t stride_;
    std::size_t span_;
    Floats* values_;
};

}  // namespace sketchwarp::SKETCHWARP_ISA
