#include "kernels/filters/codebook.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "sketchwarp/neighbour_queue.hpp"

namespace sketchwarp {
namespace {

constexpr double widest_difference = 32767;

/// The distance to the nearest integer. The sum with 1.5 * 2^52 has no bits left for a fraction, so it rounds the
/// value, in a way that the compiler can vectorise. It is exact below 2^51, and callers check the range.
double fraction_of(double value) {
    constexpr double rounder = 0x1.8p52;
    return std::abs((value + rounder) - rounder - value);
}

/// Calls `use(at, at % period)` for each position below `count`, in runs that the compiler can vectorise.
void for_each_phase(std::size_t count, std::size_t period, auto use) {
    for (std::size_t start = 0; start < count; start += period) {
        const std::size_t run = std::min(period, count - start);
#pragma omp simd
        for (std::size_t phase = 0; phase < run; ++phase) use(start + phase, phase);
    }
}

}  // namespace

Codebook::Codebook(const Dataset& references)
    : low_(references.dimensions() * points_per_run, infinity), high_(low_.size(), -infinity) {
    const double* const values = references.values().data();
    std::vector<double> fractions(low_.size());
    for_each_phase(references.values().size(), low_.size(),
                   [values, low = low_.data(), high = high_.data(), fraction = fractions.data()](std::size_t at,
                                                                                                 std::size_t phase) {
                       const double value = values[at];
                       low[phase] = value < low[phase] ? value : low[phase];
                       high[phase] = value > high[phase] ? value : high[phase];
                       fraction[phase] += fraction_of(value);
                   });

    const std::size_t dimensions = references.dimensions();
    for (std::size_t phase = low_.size() - 1; phase >= dimensions; --phase) {
        low_[phase - dimensions] = std::min(low_[phase - dimensions], low_[phase]);
        high_[phase - dimensions] = std::max(high_[phase - dimensions], high_[phase]);
    }
    for (std::size_t phase = dimensions; phase < low_.size(); ++phase) low_[phase] = low_[phase - dimensions];
    high_.resize(dimensions);

    double range = 0;
    double magnitude = 0;
    for (std::size_t d = 0; d < dimensions; ++d) {
        range = std::max(range, high_[d] - low_[d]);
        magnitude = std::max({magnitude, -low_[d], high_[d]});
    }
    if (range <= widest_difference && magnitude < 0x1p50 && *std::ranges::max_element(fractions) == 0) {
        integer_shift_ = std::countl_zero(static_cast<std::uint16_t>(std::max(range, 1.0)));
        scale_ = 1U << integer_shift_;
    } else if (range >= 1e-140 && range <= 1e140) {
        scale_ = top / range;
    }
}

void Codebook::encode_references(std::span<const double> values, std::uint16_t* codes) const {
    for_each_phase(values.size(), low_.size(), [&](std::size_t at, std::size_t phase) {
        codes[at] = static_cast<std::uint16_t>(static_cast<int>((values[at] - low_[phase]) * scale_));
    });
}

void Codebook::encode_query(Series query, std::uint16_t* codes) const {
    for_each_phase(query.values.size(), low_.size(), [&](std::size_t at, std::size_t phase) {
        codes[at] = static_cast<std::uint16_t>(static_cast<int>(position(query.values[at], phase)));
    });
}

bool Codebook::encode_offsets(Series query, std::uint16_t* offsets) const {
    if (!holds_integers()) return false;
    for (std::size_t at = 0; at < query.values.size();) {
        double widest_cost = 0;
        for (std::size_t d = 0; d < query.dimensions; ++d, ++at) {
            const double value = query.values[at];
            const double widest = std::max(value - low_[d], high_[d] - value);
            if (widest > widest_difference || fraction_of(value) != 0) return false;
            offsets[at] = static_cast<std::uint16_t>(static_cast<int>(value - low_[d]));
            widest_cost += widest;
        }
        if (widest_cost > top) return false;
    }
    return true;
}

}  // namespace sketchwarp
