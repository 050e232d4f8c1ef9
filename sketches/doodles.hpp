// Pages of generated sketches: something to train a detector on, and to search, with no data at hand.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "sketchwarp/image.hpp"

namespace sketchwarp {

struct Doodle {
    /// A square around it, with a small margin.
    Box box;
    /// A position in `course_classes`.
    std::size_t label = 0;
};

struct DoodlePage {
    Image image;
    std::vector<Doodle> doodles;
};

/// Dark sketches of 30 to 60 pixels on grainy grey paper, one in each cell of 64 x 64. None is of the class `without`.
DoodlePage draw_doodle_page(int width, int height, std::uint64_t seed, std::optional<std::size_t> without = {});

}  // namespace sketchwarp
