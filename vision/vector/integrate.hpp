// From source pixels to a tile's integrals and gains.
#pragma once

#include "vision/tile_routines.hpp"
#include "vision/vector/lanes.hpp"

namespace sketchwarp::vision::SKETCHWARP_ISA {

/// Nothing is rounded between the two axes, so blending rows first gives OpenCV's pixels.
inline void blend_rows(const TileSource& source, Tap tap, std::uint16_t* __restrict blended) {
    const std::uint8_t* upper = source.pixels + static_cast<std::size_t>(tap.first) * source.width + source.left;
    const std::uint8_t* lower = tap.first + 1 < source.height ? upper + source.width : upper;
    const auto lower_weight = static_cast<std::uint16_t>(tap.weight);
    const auto upper_weight = static_cast<std::uint16_t>(tap_unit - tap.weight);
    const auto blend = [&](int from, int count) {
        for (int x = from; x < from + count; ++x) blended[x] = upper[x] * upper_weight + lower[x] * lower_weight;
    };
    // Blocks of a fixed size become vector code with no tail. The last block overlaps the one before.
    constexpr int block = 4 * lanes;
    const int span = source.span;
    if (span < block) return blend(0, span);
    for (int x = 0; x < span - block; x += block) blend(x, block);
    blend(span - block, block);
}

/// A tile reads a short piece of each row, a pattern that the CPU does not foresee.
inline void prefetch_rows(const TileSource& source, Tap tap) {
    const std::uint8_t* upper = source.pixels + static_cast<std::size_t>(tap.first) * source.width + source.left;
    for (int x = 0; x < source.span; x += 64) {
        __builtin_prefetch(upper + x);
        if (tap.first + 1 < source.height) __builtin_prefetch(upper + source.width + x);
    }
}

inline Words resized_pixels(const std::uint16_t* blended, const std::int32_t* firsts, const std::int32_t* weights) {
    const Words pairs = load_pairs(blended, firsts);
    const Words left = pairs & Words(0xffffU);
    const Words weight = Words::load_aligned(reinterpret_cast<const std::uint32_t*>(weights));
    return ((left << 8) + ((pairs >> 16) - left) * weight + Words(1U << 15)) >> 16;
}

/// Adds the running sums of one row to the integral's row above, a vector of each phase at a time.
template <int step>
class RowIntegrator {
public:
    RowIntegrator(const TileLayout& layout, std::uint32_t* row)
        : phase_length_(layout.phase_length), row_(row), above_(row - layout.row_length) {}

    void add(int entry, const Words (&values)[step]) {
        const Words within = running_sums(step == 1 ? values[0] : values[0] + values[step - 1]);
        Words sums = within + carry_;
        carry_ += shuffled<last_lane>(within, within);
        for (int phase = step - 1; phase >= 0; --phase) {
            const int index = phase * phase_length_ + entry;
            (sums + Words::load_aligned(above_ + index)).store_aligned(row_ + index);
            sums -= values[phase];
        }
    }

private:
    int phase_length_;
    std::uint32_t* row_;
    const std::uint32_t* above_;
    Words carry_ = Words(0U);
};

/// T(X, Y) = T(X - 1, Y - 1) + T(X + 1, Y - 1) - T(X, Y - 2) + the pixels of entry X in rows Y and Y - 1.
/// A tilted rectangle is a sum of these relations, so what the top two rows and the sides hold does not matter.
inline void integrate_tilted_row(const TileLayout& layout, int entries, const std::uint32_t* pixels,
                                 const std::uint32_t* pixels_above, std::uint32_t* row) {
    const int step = layout.step;
    const auto index_of = [&](int x) { return (x + step) % step * layout.phase_length + (x + step) / step - 1; };
    const std::uint32_t* above = row - layout.row_length;
    for (int phase = 0; phase < step; ++phase) {
        const std::uint32_t* left = above + index_of(phase - 1);
        const std::uint32_t* right = above + index_of(phase + 1);
        const int first = index_of(phase);
        for (int i = 0; i < entries; i += lanes) {
            const Words sum = Words::load_unaligned(left + i) + Words::load_unaligned(right + i) -
                              Words::load_aligned(above - layout.row_length + first + i) +
                              Words::load_aligned(pixels + first + i) + Words::load_aligned(pixels_above + first + i);
            sum.store_aligned(row + first + i);
        }
    }
}

/// Row 0 is left as it is: whatever it holds is added to a whole column, and cancels.
template <int step>
void integrate_rows(const TileLayout layout, const TileSource source, const TileBuffers buffers) {
    constexpr int rows_ahead = 6;
    for (int y = 1; y <= source.rows; ++y) {
        if (y + rows_ahead < source.rows) prefetch_rows(source, source.row_taps[y + rows_ahead]);
        blend_rows(source, source.row_taps[y - 1], buffers.blended);
        std::uint32_t* row = buffers.integrals + y * layout.row_length;
        std::uint32_t* kept_pixels = buffers.pixels + y % 2 * layout.row_length;
        RowIntegrator<step> sums(layout, row);
        RowIntegrator<step> sums_of_squares(layout, buffers.squares + y * layout.row_length);
        for (int entry = 0; entry < source.entries; entry += lanes) {
            Words pixels[step];
            Words squares[step];
            for (int phase = 0; phase < step; ++phase) {
                const int index = phase * layout.phase_length + entry;
                pixels[phase] = resized_pixels(buffers.blended, source.firsts + index, source.weights + index);
                squares[phase] = pixels[phase] * pixels[phase];
                if (layout.has_tilted) pixels[phase].store_aligned(kept_pixels + index);
            }
            sums.add(entry, pixels);
            sums_of_squares.add(entry, squares);
        }
        if (layout.has_tilted && y >= 2) {
            integrate_tilted_row(layout, source.entries, kept_pixels, buffers.pixels + (y - 1) % 2 * layout.row_length,
                                 row + step * layout.phase_length);
        }
    }
}

inline void integrate(const TileLayout& layout, const TileSource& source, const TileBuffers& buffers) {
    (layout.step == 1 ? integrate_rows<1> : integrate_rows<2>)(layout, source, buffers);
}

inline Words rectangle_sums(const std::uint32_t* origin, const std::int32_t* corners) {
    return Words::load_unaligned(origin + corners[0]) + Words::load_unaligned(origin + corners[1]) -
           Words::load_unaligned(origin + corners[2]) - Words::load_unaligned(origin + corners[3]);
}

inline std::uint64_t normalise(const TileLayout& layout, const std::uint32_t* integrals, const std::uint32_t* squares,
                               const std::int32_t* interior, int count, float max_gain, float* gains) {
    const Doubles area(static_cast<double>((layout.window_width - 2) * (layout.window_height - 2)));
    const auto gain_of = [&](Doubles sum, Doubles square) {
        return Doubles(1.0) / xsimd::sqrt(area * square - sum * sum);
    };
    std::uint64_t examined = 0;
    for (int first = 0; first < count; first += lanes) {
        const DoublePair sum = to_doubles(rectangle_sums(integrals + first, interior));
        const DoublePair square = to_doubles(rectangle_sums(squares + first, interior));
        const Floats gain = to_floats(DoublePair{gain_of(sum.low, square.low), gain_of(sum.high, square.high)});
        gain.store_aligned(gains + first);
        examined |= lane_bits(gain <= Floats(max_gain)) << first;
    }
    return examined;
}

}  // namespace sketchwarp::vision::SKETCHWARP_ISA
