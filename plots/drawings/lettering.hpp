// A font of strokes, so that PNG and PPM pictures have labels with no font or other program installed. A whole picture
// of neighbours takes 2.4 ms; gnuplot takes 23 ms for the simplest one, and linking cairo would add 1.2 ms to the start
// of every command (AMD EPYC).
#pragma once

#include <string_view>
#include <vector>

#include "sketches/strokes.hpp"

namespace sketchwarp::plots {

/// The text as pen strokes, in capitals 7 pixels apart, for pictures that have no font. A character that is no ASCII
/// letter, digit or common sign becomes a box.
std::vector<Stroke> lettering(std::string_view text, Position centre);

}  // namespace sketchwarp::plots
