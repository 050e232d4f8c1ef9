#include "vision/scanner.hpp"

#include "simd/dispatch.hpp"
#include "vision/tiled_scan.hpp"

namespace sketchwarp::vision {

Scanner::Scanner(Cascade cascade)
    : cascade_(std::move(cascade)),
      every_pixel_(cascade_, 1),
      every_other_pixel_(cascade_, 2),
      packed_(place_for_packs(cascade_)) {}

SliceResult Scanner::scan(const Image& image, const Slice& slice, Isa isa, TileScratch& scratch) const {
    const auto* routines = routines_for<TileRoutines>(isa);
    if (routines == nullptr) return scan_plainly(image, slice);
    return scan_tiles(image, slice, slice.level.step == 1 ? every_pixel_ : every_other_pixel_, packed_, *routines,
                      scratch);
}

SliceResult Scanner::scan_plainly(const Image& image, const Slice& slice) const {
    const Level& level = slice.level;
    const std::vector<Stage>& stages = cascade_.stages;
    const Size part{level.size.width, (slice.rows - 1) * level.step + cascade_.window.height};
    const IntegralImage integral(resized_part(image, level.size, 0, slice.first_row * level.step, part));
    const float flat = max_gain(cascade_.window);

    SliceResult result{{}, std::vector<std::uint64_t>(stages.size() + 1)};
    for (int row = 0; row < slice.rows; ++row) {
        for (int column = 0; column < level.columns; ++column) {
            const Corner window{column * level.step, row * level.step};
            const float gain = integral.gain(window, cascade_.window);
            if (gain > flat) continue;

            std::size_t stage = 0;
            double votes = 0;
            for (; stage < stages.size(); ++stage) {
                votes = integral.votes(stages[stage], window, gain);
                if (votes < pass_mark(stages[stage])) break;
            }
            for (std::size_t reached = 0; reached <= stage; ++reached) ++result.reached[reached];
            if (stage == stages.size()) result.passed.push_back({column, slice.first_row + row, votes});
            if (stage == 0) ++column;  // OpenCV skips the neighbour of a window that fails at once.
        }
    }
    return result;
}

}  // namespace sketchwarp::vision
