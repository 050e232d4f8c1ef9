/* Makes a plug-in of a DynamicTimeWarping.c that was written for the course INFO0902. */
#define _DEFAULT_SOURCE
#include <DynamicTimeWarping.h> /* With quotes, our stand-in beside this file would hide the student's own. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

const char sketchwarp_traits[] = "dtw mean-abs sketches no-window";

/* Kept from call to call, so that the student is not charged for allocating. A closed page follows the points, so that
   reading past them is a crash and not a wrong answer that comes and goes. */
struct room {
    size_t capacity;
    Point *end;
    bool *stroke_starts;
};

/* It at least doubles, so all the rooms that are left behind are smaller together than the last. */
static struct room room_for(size_t length) {
    const size_t page = sysconf(_SC_PAGESIZE), open = (2 * length * sizeof(Point) / page + 1) * page;
    char *pages = mmap(NULL, open + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    bool *stroke_starts = calloc(open / sizeof(Point), sizeof(bool));
    if (pages == MAP_FAILED || stroke_starts == NULL) abort();
    mprotect(pages + open, page, PROT_NONE);
    stroke_starts[0] = true;
    return (struct room){open / sizeof(Point), (Point *)(pages + open), stroke_starts};
}

/* One stroke, of class 0. */
static Sketch sketch_in(struct room *room, const double *values, size_t length) {
    if (length > room->capacity) *room = room_for(length);
    Point *points = room->end - length;
    for (size_t i = 0; i < length; ++i) points[i] = (Point){.x = (int)values[2 * i], .y = (int)values[2 * i + 1]};
    return (Sketch){.size = length, .strokeStarts = room->stroke_starts, .points = points};
}

double sketchwarp_distance(const double *a, size_t m, const double *b, size_t n, size_t dimensions, size_t radius,
                           double cutoff) {
    static struct room first, second;
    (void)dimensions, (void)radius;
    return dtw(sketch_in(&first, a, m), sketch_in(&second, b, n), cutoff);
}
