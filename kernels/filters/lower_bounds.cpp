#include "kernels/filters/lower_bounds.hpp"

#include <functional>

namespace sketchwarp {

void Envelope::enclose(Series a, const Band& band) {
    const Band by_column = band.transposed();
    low.resize(band.n * a.dimensions);
    high.resize(band.n * a.dimensions);
    candidates_.resize(band.m);

    // candidates_[first, last) holds the rows in reach that no later row beats, so the first is the extreme.
    const auto slide = [&](std::size_t d, std::vector<double>& extremes, auto beats) {
        std::size_t first = 0;
        std::size_t last = 0;
        for (std::size_t i = 0, j = 0; j < band.n; ++j) {
            for (; i < by_column.end(j); ++i) {
                while (last > first && !beats(a.point(candidates_[last - 1])[d], a.point(i)[d])) --last;
                candidates_[last++] = i;
            }
            while (candidates_[first] < by_column.begin(j)) ++first;
            extremes[j * a.dimensions + d] = a.point(candidates_[first])[d];
        }
    };
    for (std::size_t d = 0; d < a.dimensions; ++d) {
        slide(d, low, std::less());
        slide(d, high, std::greater());
    }
}

}  // namespace sketchwarp
