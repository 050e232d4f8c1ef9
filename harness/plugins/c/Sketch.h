/* What a student's DTW needs of the course's header of this name. It is used where that header is not at hand. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef struct point_t {
    int x, y;
} Point;

typedef struct sketch_t {
    int class;
    size_t size;
    bool *strokeStarts;
    Point *points;
} Sketch;
