#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sketchwarp/dataset.hpp"

namespace sketchwarp {

/// Maps the references' bounding box onto 16-bit codes, with one scale for every dimension.
///
/// A value's position is (value - low) * scale, clamped to [0, 65535], and its code is the floor of that. So if the
/// references run from -0.5 to 1, then -0.5, 0 and 1 have the codes 0, 21845 and 65535, and a query's 7 has 65535 too.
/// Clamping brings no two values further apart. A position is computed to within 2^-36, which `LaneScale` allows for.
class Codebook {
public:
    static constexpr double top = 65535;

    explicit Codebook(const Dataset& references);

    /// False if the range is so tiny or so huge that costs underflow or overflow; nothing can be filtered then.
    bool is_usable() const { return scale_ > 0; }

    /// How many codes one unit of the data spans.
    double scale() const { return scale_; }

    /// Whether the references are integers that span at most 32,767. The scale is then 2^integer_shift(), so a code
    /// shifted right by that is the value's exact offset from `low`.
    bool holds_integers() const { return integer_shift_ > 0; }
    unsigned integer_shift() const { return integer_shift_; }

    double position(double value, std::size_t dimension) const {
        const double unclamped = (value - low_[dimension]) * scale_;
        const double at_least_zero = unclamped > 0 ? unclamped : 0;
        return at_least_zero < top ? at_least_zero : top;
    }

    /// Takes whole points of the references, which need no clamping.
    void encode_references(std::span<const double> values, std::uint16_t* codes) const;
    void encode_query(Series query, std::uint16_t* codes) const;

    /// If the query is integers too, and against any reference each difference fits 16 signed bits and each point's
    /// sum of them 16 unsigned bits, writes its offsets from `low`, modulo 2^16, and returns true.
    bool encode_offsets(Series query, std::uint16_t* offsets) const;

private:
    static constexpr std::size_t points_per_run = 64;

    /// One point repeated `points_per_run` times, so that loops over interleaved values vectorise.
    std::vector<double> low_;
    std::vector<double> high_;
    double scale_ = 0;
    unsigned integer_shift_ = 0;
};

}  // namespace sketchwarp
