"""Plug-ins for the tests: the shipped example with changes, and a student's file for the course."""

from pathlib import Path

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/plugin/mine.c"
SIGNATURE = "(const double *a, size_t m, const double *b, size_t n, size_t dimensions, size_t radius, double cutoff)"
START = "const size_t below"
RESULT = "return row[n] <= cutoff ? row[n] : INFINITY;"

FIRST_CELL_BOUND = f"""
double sketchwarp_lower_bound{SIGNATURE} {{
    return (a[0] - b[0]) * (a[0] - b[0]);
}}"""

STUDENT = """
#include <math.h>
#include <stdlib.h>
#include "DynamicTimeWarping.h"

double distance(Point p, Point q) { return (abs(p.x - q.x) + abs(p.y - q.y)) / 2.0; }

double dtw(Sketch s, Sketch t, double maxDistance) {
    double D[s.size + 1][t.size + 1];
    for (size_t i = 0; i <= s.size; i++)
        for (size_t j = 0; j <= t.size; j++)
            D[i][j] = i == 0 || j == 0 ? (i == j ? 0 : INFINITY)
                : distance(s.points[i - 1], t.points[j - 1]) + fmin(D[i - 1][j - 1], fmin(D[i - 1][j], D[i][j - 1]));
    return D[s.size][t.size] > maxDistance ? INFINITY : D[s.size][t.size];
}"""


def changed(path, *changes, more="", source=None):
    """Writes the example, or another source, with each (old, new) replaced."""
    text = source or EXAMPLE.read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    path.write_text(text + more)
    return path


def first(statement):
    """A change that runs the statement before anything else."""
    return START, f"{statement}\n{START}"
