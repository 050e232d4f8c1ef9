/* Read before each plug-in's source, so that the compiler checks its signatures and C++ needs no extern "C". */
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

double sketchwarp_distance(const double *a, size_t m, const double *b, size_t n, size_t dimensions, size_t radius,
                           double cutoff);
double sketchwarp_lower_bound(const double *a, size_t m, const double *b, size_t n, size_t dimensions, size_t radius,
                              double cutoff);
double sketchwarp_theory(double m, double n);
extern const char sketchwarp_traits[];
extern size_t sketchwarp_cells;
extern double sketchwarp_parameter;

#ifdef __cplusplus
}
#endif
