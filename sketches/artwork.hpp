#pragma once

#include <cstddef>

#include "core/random.hpp"
#include "sketches/strokes.hpp"

namespace sketchwarp {

/// One of the many ways to draw `course_classes[subject]`, with a steady hand, about two units across.
Drawing draw_subject(std::size_t subject, Random& random);

}  // namespace sketchwarp
