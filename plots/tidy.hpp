// What the figures of one report have in common: none is empty, and a name keeps its colour and marker.
#pragma once

#include <span>

#include "plots/figure.hpp"

namespace sketchwarp::plots {

/// Removes the marks, curves, bars and categories that would show nothing. Returns whether anything measured is left.
bool drop_empty_parts(Figure& figure);

/// Gives each name a place in the palette of its own, and where it can, a colour that no other in its figures has.
/// The built-in kernels have the same places in every report. What already has a colour keeps it.
void assign_colours(std::span<Figure> figures);

}  // namespace sketchwarp::plots
