#pragma once

#include <string_view>
#include <vector>

#include "sketches/strokes.hpp"

namespace sketchwarp::plots {

/// The text as pen strokes, in capitals 7 pixels apart, for pictures that have no font. A character that is no ASCII
/// letter, digit or common sign becomes a box.
std::vector<Stroke> lettering(std::string_view text, Position centre);

}  // namespace sketchwarp::plots
