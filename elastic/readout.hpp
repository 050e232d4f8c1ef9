#pragma once

#include "elastic/pair.hpp"
#include "elastic/recurrence.hpp"
#include "sketchwarp/kernel.hpp"

namespace sketchwarp {

/// Between an engine's last cell, which is raw, and the sum that is ranked. They differ where the lengths enter, as in
/// LCSS or a normalised distance. Lengths are those that the engine saw, with any lead point.
class Readout {
public:
    Readout(const Distance& distance, std::size_t dimensions);

    double sum(double raw, std::size_t m, std::size_t n) const { return is_raw_ ? raw : convert(raw, m, n); }
    /// No pair whose sum is within the cutoff has a greater raw value.
    double greatest_raw(double cutoff, std::size_t m, std::size_t n) const {
        return is_raw_ ? cutoff : convert_back(cutoff, m, n);
    }

    /// The same against references of any of these lengths.
    double greatest_raw(double cutoff, std::size_t m, std::span<const std::uint32_t> lengths) const;

    /// What the distance is divided by, which is 1 unless it is normalised.
    double path_divisor(std::size_t m, std::size_t n) const;

    /// The pair's sum by an engine, or if that is above the pair's cutoff any value above it.
    double by(auto&& engine, Pair pair, Work& work, const auto&... more) const {
        if (is_raw_ && pair.band.slope == 0) return engine.distance(pair, work, more...);
        pair.cutoff = greatest_raw(pair.cutoff, pair.band.m, pair.band.n);
        if (!has_long_steps(steps_) && !pair.band.is_connected()) {
            ++work.abandoned;
            return infinity;
        }
        const double raw = engine.distance(pair, work, more...);
        return raw <= pair.cutoff ? sum(raw, pair.band.m, pair.band.n) : infinity;
    }

private:
    double convert(double raw, std::size_t m, std::size_t n) const;
    double convert_back(double cutoff, std::size_t m, std::size_t n) const;

    Recurrence recurrence_;
    Steps steps_;
    bool normalised_;
    std::size_t lead_;
    bool is_raw_;
};

/// What a ranked sum is divided by, once, to become the distance that the user sees.
double divisor(const Distance& distance, std::size_t dimensions);

}  // namespace sketchwarp
