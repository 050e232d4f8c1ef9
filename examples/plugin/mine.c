#include <math.h>
#include <stddef.h>
const char sketchwarp_traits[] = "dtw squared reentrant"; /* Optional: what it computes, and that threads may share it. */

double sketchwarp_distance(const double *a, size_t m, const double *b, size_t n, size_t dimensions, size_t radius,
                           double cutoff) {
    const size_t below = radius + (m > n ? m - n : 0), above = radius + (n > m ? n - m : 0);
    double row[n + 1]; /* row[j] is D(i, j), where points count from 1. */
    for (size_t j = 0; j <= n; ++j) row[j] = j == 0 ? 0 : INFINITY;
    for (size_t i = 1; i <= m; ++i) {
        const size_t first = i > below ? i - below : 1, last = i + above < n ? i + above : n;
        double diagonal = row[first - 1], left = INFINITY, best = INFINITY;
        row[first - 1] = INFINITY;
        for (size_t j = first; j <= last; ++j) {
            const double *x = a + (i - 1) * dimensions, *y = b + (j - 1) * dimensions;
            double cost = 0, before = diagonal < row[j] ? diagonal : row[j];
            for (size_t d = 0; d < dimensions; ++d) cost += (x[d] - y[d]) * (x[d] - y[d]);
            diagonal = row[j];
            row[j] = left = cost + (left < before ? left : before);
            best = left < best ? left : best;
        }
        if (best > cutoff) return INFINITY; /* Every path crosses this row, and none gets cheaper. */
    }
    return row[n] <= cutoff ? row[n] : INFINITY;
}
