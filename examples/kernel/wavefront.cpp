// DTW by anti-diagonals. The cells of one do not depend on each other, so the CPU can overlap them.
#include "kernels/pairwise.hpp"

namespace sketchwarp {
namespace {

struct Wavefront {
    /// Three anti-diagonals in turn. Entry i + 1 is the cell in row i, and entry 0 is the border.
    std::vector<double> older;
    std::vector<double> old;
    std::vector<double> now;

    double operator()(const Pair& pair, auto cost, Work& work) {
        const Band& band = pair.band;
        for (std::vector<double>* diagonal : {&older, &old, &now}) diagonal->assign(band.m + 1, infinity);
        older[0] = 0;

        for (std::size_t sum = 0; sum + 1 < band.m + band.n; ++sum) {
            now[0] = infinity;
            for (std::size_t i = sum < band.n ? 0 : sum - band.n + 1; i < std::min(sum + 1, band.m); ++i) {
                const std::size_t j = sum - i;
                const bool allowed = j >= band.begin(i) && j < band.end(i);
                const double before = std::min({older[i], old[i], old[i + 1]});
                now[i + 1] = allowed ? cost(pair.a.point(i), pair.b.point(j)) + before : infinity;
            }
            older.swap(old);
            old.swap(now);
        }

        work.cells += band.cells();
        ++work.completed;
        note_memory(work, older, old, now);
        return old[band.m];
    }
};

}  // namespace

const Kernel& wavefront_kernel() {
    static constexpr Kernel kernel{.name = "wavefront",
                                   .summary = "Every cell, by anti-diagonals",
                                   .time = product_of_lengths,
                                   .space = {"O(m)", [](double m, double) { return m; }},
                                   .prepare = prepare_pairwise<Wavefront>};
    return kernel;
}

}  // namespace sketchwarp
