#include "sketches/doodles.hpp"

#include <algorithm>
#include <numeric>

#include "core/random.hpp"
#include "sketches/raster.hpp"
#include "sketches/strokes.hpp"
#include "sketchwarp/generate.hpp"
#include "sketchwarp/labels.hpp"

namespace sketchwarp {
namespace {

constexpr int cell_side = 64;

void draw_centred(Image& page, const Drawing& drawing, const Box& square, Random& random) {
    const Box bounds = bounds_of(drawing);
    const double scale = 0.85 * square.width / std::max({bounds.width, bounds.height, 1.0});
    const auto on_page = [&](Position point) {
        const Position from_centre = point - Position{bounds.x + bounds.width / 2, bounds.y + bounds.height / 2};
        return Position{square.x + square.width / 2, square.y + square.height / 2} + from_centre * scale;
    };
    const double thickness = square.width * random.uniform(0.04, 0.06);
    const auto ink = static_cast<std::uint8_t>(random.below(80));
    for (const Stroke& stroke : drawing) {
        Position from = on_page(stroke.front());
        for (const Position point : stroke) {
            const Position to = on_page(point);
            draw_line(page, from.x, from.y, to.x, to.y, thickness, {ink, ink, ink});
            from = to;
        }
    }
}

}  // namespace

DoodlePage draw_doodle_page(int width, int height, std::uint64_t seed, std::optional<std::size_t> without) {
    Random random(seed);
    DoodlePage page{Image::filled(width, height), {}};
    for (std::uint8_t& pixel : page.image.pixels) pixel = 225 + random.below(16);

    const std::size_t columns = width / cell_side;
    const std::size_t cells = columns * (height / cell_side);
    const Dataset sketches = generate_sketches(cells + cells / 8 + course_classes.size(), seed);
    std::vector<std::size_t> order(sketches.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::size_t sketch) { return sketch % course_classes.size() == without; });
    random.shuffle(order);

    for (std::size_t cell = 0; cell < cells; ++cell) {
        const std::size_t side = 30 + random.below(31);
        const auto start = [&](std::size_t index) {
            return static_cast<double>(index * cell_side + random.below(cell_side - side + 1));
        };
        const Box square{start(cell % columns), start(cell / columns), static_cast<double>(side),
                         static_cast<double>(side)};
        draw_centred(page.image, drawing_of(sketches, order[cell]), square, random);
        page.doodles.push_back({square, order[cell] % course_classes.size()});
    }
    return page;
}

}  // namespace sketchwarp
