/* Used where the course's header of this name is not at hand. */
#pragma once

#include "Sketch.h"

double dtw(Sketch first, Sketch second, double cutoff);
