#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/references.hpp"
#include "kernels/filters/routines.hpp"

namespace sketchwarp {

/// Maps the box in which the references usually lie onto 16-bit codes, with one scale for every dimension.
///
/// A value's position is (value - low) * scale, clamped to [0, 65535], and its code is the floor of that. So if the
/// box runs from -0.5 to 1, then -0.5, 0 and 1 have the codes 0, 21845 and 65535, and a wild 7 has 65535 too.
/// Clamping brings no two values further apart, so bounds from codes hold for any value. A position is computed to
/// within 2^-36, which `LaneScale` allows for.
class Codebook {
public:
    static constexpr double top = 65535;

    /// The box is that of a sample of the references, less the few that lie far outside the others.
    Codebook(const References& references, Isa isa, std::size_t sample = 256);

    /// False if the range is so tiny or so huge that costs underflow or overflow; nothing can be filtered then.
    bool is_usable() const { return scale_ > 0; }

    /// How many codes one unit of the data spans.
    double scale() const { return scale_; }

    /// Whether the references are mostly integers that span at most 32,767. The scale is then 2^integer_shift(), and at
    /// most 256. The code of an integer within the box is exact: shifted right, it is the value's offset from `low`.
    bool holds_integers() const { return integer_shift_ > 0; }
    unsigned integer_shift() const { return integer_shift_; }
    /// Whether those offsets fit a byte.
    bool holds_bytes() const { return integer_shift_ == 8; }

    double position(double value, std::size_t dimension) const {
        const double unclamped = (value - low_[dimension]) * scale_;
        const double at_least_zero = unclamped > 0 ? unclamped : 0;
        return at_least_zero < top ? at_least_zero : top;
    }

    /// Takes whole points. Returns whether every code is exact.
    bool encode(std::span<const double> values, std::uint16_t* codes) const;
    /// For the bytes from which this codebook was made, whose codes are all exact.
    void encode(std::span<const std::uint8_t> bytes, std::uint16_t* codes) const;

    /// If the query is integers too, and against any point of the box each difference fits 16 signed bits and their
    /// sum 16 unsigned bits, writes its offsets from `low`, modulo 2^16, and returns true.
    bool encode_offsets(Series query, std::uint16_t* offsets) const;

private:
    static constexpr std::size_t points_per_run = 8;

    /// From this many of the references, sets the scale and one point of `low_`.
    void fit(const Dataset& references, std::size_t count);

    const FilterRoutines& routines_;
    /// One point repeated `points_per_run` times, which fills whole vectors.
    std::vector<double> low_;
    double scale_ = 0;
    unsigned integer_shift_ = 0;
};

}  // namespace sketchwarp
