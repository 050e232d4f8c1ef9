// Compiled once for each instruction set.
#include "kernels/vector/strip.hpp"
#include "kernels/vector/sweep.hpp"

namespace sketchwarp::SKETCHWARP_ISA {
namespace {

using Codes = Vector<std::uint16_t>;

/// Each 128-bit part is an 8 by 8 transposition, which three rounds of the same shuffle perform.
[[gnu::flatten]] void gather(const std::uint16_t* const* sources, std::size_t count, Gain gain, std::uint16_t* block) {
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

constexpr DtwRoutines routines{.vector_bytes = sizeof(Codes),
                               .strip_height = strip_height,
                               .sweep_narrow_boxes = sweep<std::uint8_t, true>,
                               .sweep_boxes = sweep<std::uint16_t, true>,
                               .sweep_codes = sweep<std::uint16_t, false>,
                               .sweep_doubles = sweep<double, false>,
                               .sweep_strip = sweep_strip,
                               .gather = gather};

}  // namespace
}  // namespace sketchwarp::SKETCHWARP_ISA

namespace sketchwarp {

template <>
const DtwRoutines& compiled_routines<DtwRoutines, compiled_isa>() {
    return SKETCHWARP_ISA::routines;
}

}  // namespace sketchwarp
