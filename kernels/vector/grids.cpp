// The grid filter: see filters/grid_filter.hpp. Compiled once for each instruction set.
#include "kernels/filters/grid_routines.hpp"
#include "kernels/vector/layouts.hpp"

namespace sketchwarp::SKETCHWARP_ISA {
namespace {

using Bytes = Vector<std::uint8_t>;

/// A grid holds a cost in units of 2^unit_shift coordinates, rounded down.
constexpr int unit_shift = 2;

/// After this many points, what all the parts have paid is moved from their bytes to a wider sum.
constexpr std::size_t points_per_carry = 4;

constexpr int centre_of(std::size_t square) { return static_cast<int>((2 * square + 1) * 128 / squares_per_side); }

/// For each coordinate: its square along one side, times the step, above 8 bits for its gap to the square's centre.
struct Side {
    std::uint32_t places[256]{};

    constexpr explicit Side(std::size_t step) {
        for (int coordinate = 0; coordinate < 256; ++coordinate) {
            const std::size_t square = coordinate * squares_per_side / 256;
            const int offset = coordinate - centre_of(square);
            places[coordinate] = (square * step << 8) + (offset < 0 ? -offset : offset);
        }
    }
};

constexpr Side across(1);
constexpr Side down(squares_per_side);

/// Sets `ends`, and in `points` a vector of x and one of y for each point. A sketch that has ended repeats its last.
void lay_out(const Sketches& sketches, std::uint16_t* ends, std::uint16_t* points, std::uint16_t* scratch) {
    const std::size_t longest = sketches.lengths[sketches.count - 1];
    for (std::size_t half = 0; half < 2; ++half, ends += 4 * Codes::size) {
        const std::uint16_t* sources[Codes::size];
        alignas(max_vector_bytes) std::uint16_t missing[Codes::size];
        for (std::size_t lane = 0; lane < Codes::size; ++lane) {
            const std::size_t s = lesser(half * Codes::size + lane, sketches.count - 1);
            const std::size_t length = sketches.lengths[s];
            sources[lane] = sketches.codes[s];
            missing[lane] = lesser<std::size_t>(longest - length, 65535);
            unrolled<4>([&](std::size_t at) {
                ends[at * Codes::size + lane] = sources[lane][at / 2 * 2 * (length - 1) + at % 2] >> 8;
            });
        }
        gather(sources, 2 * longest, {8, 1}, scratch);
        for (std::size_t at = 0; at < 2 * longest; ++at) {
            const std::size_t still_to_come = lesser<std::size_t>(longest - 1 - at / 2, 65535);
            const Codes has_ended = ones_if_above(vector_at(missing, 0), still_to_come);
            const Codes value = (vector_at(scratch, at) & ~has_ended) | (vector_at(ends, 2 + at % 2) & has_ended);
            (half == 0 ? value : value << 8 | vector_at(points, at)).store_aligned(points + at * Codes::size);
        }
    }
}

/// Fills a patch of squares at a time, as they share the gaps along each axis.
[[gnu::flatten]] void fill_grids(const Grids& grids, const Sketches& sketches, std::uint16_t* scratch) {
    constexpr std::size_t columns = 4;
    constexpr std::size_t rows = has_32_registers ? 4 : 2;
    static_assert(squares_per_side % columns == 0 && squares_per_side % rows == 0);
    const std::size_t longest = sketches.lengths[sketches.count - 1];
    const std::size_t parts = grids.parts;
    lay_out(sketches, grids.ends, scratch, scratch + 2 * longest * Codes::size);
    std::size_t borders[most_parts + 1];
    for (std::size_t part = 0; part <= parts; ++part) borders[part] = part * longest / parts;

    for (std::size_t top = 0; top < squares_per_side; top += rows) {
        for (std::size_t left = 0; left < squares_per_side; left += columns) {
            Bytes xs[columns];
            Bytes ys[rows];
            unrolled<columns>([&](std::size_t c) { xs[c] = Bytes(centre_of(left + c)); });
            unrolled<rows>([&](std::size_t r) { ys[r] = Bytes(centre_of(top + r)); });
            std::uint8_t* const patch = grids.costs + (top * squares_per_side + left) * parts * Bytes::size;
            for (std::size_t part = 0; part < parts; ++part) {
                Bytes least[rows * columns];
                const auto take = [&](std::size_t point, bool is_first) {
                    const Bytes x = as<std::uint8_t>(vector_at(scratch, 2 * point));
                    const Bytes y = as<std::uint8_t>(vector_at(scratch, 2 * point + 1));
                    unrolled<rows * columns>([&](std::size_t at) {
                        const Bytes cost = xsimd::sadd(gap(x, xs[at % columns]), gap(y, ys[at / columns]));
                        least[at] = is_first ? cost : xsimd::min(least[at], cost);
                    });
                };
                take(borders[part], true);
                for (std::size_t point = borders[part] + 1; point < borders[part + 1]; ++point) take(point, false);
                unrolled<rows * columns>([&](std::size_t at) {
                    const std::size_t square = at / columns * squares_per_side + at % columns;
                    shift_right(least[at], unit_shift).store_aligned(patch + (square * parts + part) * Bytes::size);
                });
            }
        }
    }
}

template <std::size_t Parts>
void match_one(const Grids& grids, const std::uint16_t* codes, std::size_t length, unsigned slack,
               std::uint16_t* bounds) {
    // The least that the points so far pay, if the last of them is matched with this part or an earlier one.
    Bytes paid[Parts];
    unrolled<Parts>([&](std::size_t k) { paid[k] = Bytes(0); });
    Codes carried[2] = {Codes(0), Codes(0)};
    const auto carry = [&] {
        const Bytes least = paid[Parts - 1];
        unrolled<Parts>([&](std::size_t k) { paid[k] -= least; });
        carried[0] = xsimd::sadd(carried[0], (as<std::uint16_t>(least) & Codes(255)) << unit_shift);
        carried[1] = xsimd::sadd(carried[1], as<std::uint16_t>(least) >> 8 << unit_shift);
    };
    // With more points, the excess could take all of a sum that has stopped at the top.
    const std::size_t end_of_inner = lesser<std::size_t>(length - 1, 2048);
    std::size_t excess = slack * (end_of_inner + 1);
    for (std::size_t point = 1; point < end_of_inner; ++point) {
        const std::uint32_t place = across.places[codes[2 * point] >> 8] + down.places[codes[2 * point + 1] >> 8];
        excess += place & 255;
        const std::uint8_t* const costs = grids.costs + (place >> 8) * Parts * Bytes::size;
        unrolled<Parts>([&](std::size_t k) {
            paid[k] = xsimd::sadd(paid[k], Bytes::load_aligned(costs + k * Bytes::size));
            if (k > 0) paid[k] = xsimd::min(paid[k], paid[k - 1]);
        });
        if (point % points_per_carry == 0) carry();
    }
    carry();

    unrolled<2>([&](std::size_t half) {
        const auto cost_of_end = [&](std::size_t end, const std::uint16_t* point) {
            return gap(vector_at(grids.ends, 4 * half + 2 * end), Codes(point[0] >> 8)) +
                   gap(vector_at(grids.ends, 4 * half + 2 * end + 1), Codes(point[1] >> 8));
        };
        Codes ends = cost_of_end(0, codes);
        if (length > 1) ends += cost_of_end(1, codes + 2 * (length - 1));
        xsimd::ssub(xsimd::sadd(carried[half], ends), Codes(excess)).store_aligned(bounds + half * Codes::size);
    });
}

template <std::size_t Parts = parts_step>
[[gnu::flatten, gnu::noinline]] void match_grids(const Grids& given, const Sketches& sketches, unsigned slack,
                                                 std::uint16_t* bounds, std::size_t stride) {
    if constexpr (Parts < most_parts) {
        if (given.parts > Parts) return match_grids<Parts + parts_step>(given, sketches, slack, bounds, stride);
    }
    // A copy cannot be changed by the stores, and so stays in registers.
    const Grids grids = given;
    for (std::size_t s = 0; s < sketches.count; ++s)
        match_one<Parts>(grids, sketches.codes[s], sketches.lengths[s], slack, bounds + s * stride);
}

/// A bit for each bound from `low` to `high`. Those below `low` wrap around to the top.
std::uint64_t bits_between(const std::uint16_t* bounds, std::uint16_t low, std::uint16_t high) {
    const Codes above_low = Codes::load_aligned(bounds) - Codes(low);
    return lane_bits(xsimd::min(above_low, Codes(high - low)) == above_low);
}

std::size_t count_bounds(const std::uint16_t* bounds, std::size_t size, std::size_t step, std::uint16_t high) {
    std::size_t count = 0;
    for (std::size_t at = 0; at < size; at += step * Codes::size)
        count += __builtin_popcountll(bits_between(bounds + at, 0, high));
    return count;
}

std::size_t select_bounds(const std::uint16_t* bounds, std::size_t size, std::uint16_t low, std::uint16_t high,
                          std::uint32_t* places) {
    std::size_t count = 0;
    for (std::size_t first = 0; first < size; first += 64) {
        std::uint64_t bits = 0;
        unrolled<64 / Codes::size>([&](std::size_t v) {
            const std::size_t at = first + v * Codes::size;
            if (at < size) bits |= bits_between(bounds + at, low, high) << v * Codes::size;
        });
        // Writing a few places, whether or not there are so many, spares a branch that no CPU could predict.
        std::uint32_t* next = places + count;
        count += __builtin_popcountll(bits);
        do {
            unrolled<places_at_once>([&](std::size_t) {
                *next++ = first + __builtin_ctzll(bits | std::uint64_t{1} << 63);
                bits &= bits - 1;
            });
        } while (bits != 0);
    }
    return count;
}

constexpr GridRoutines grid_routines{fill_grids, match_grids<>, count_bounds, select_bounds};

}  // namespace
}  // namespace sketchwarp::SKETCHWARP_ISA

namespace sketchwarp {

template <>
const GridRoutines& compiled_routines<GridRoutines, compiled_isa>() {
    return SKETCHWARP_ISA::grid_routines;
}

}  // namespace sketchwarp
