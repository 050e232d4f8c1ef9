#include "kernels/lower_bounds.hpp"
#include "kernels/rolling_row.hpp"

namespace sketchwarp {
namespace {

struct BoundsThenDtw {
    RollingRow<true> dtw;
    Envelope envelope;
    std::vector<double> nearest;
    /// What the envelope was made for; it serves again while the references keep their length.
    Pair enclosed;

    double operator()(const Pair& pair, auto cost, Work& work) {
        if (lb_kim(pair.a, pair.b, cost) > pair.cutoff) {
            ++work.dropped_by_kim;
            return infinity;
        }
        if (pair.a.values.data() != enclosed.a.values.data() || pair.band != enclosed.band) {
            envelope.enclose(pair.a, pair.band);
            nearest.resize(pair.a.dimensions);
            enclosed = pair;
        }
        if (lb_keogh(envelope, pair.b, cost, pair.cutoff, nearest.data()) > pair.cutoff) {
            ++work.dropped_by_keogh;
            return infinity;
        }
        const double distance = dtw(pair, cost, work);
        note_memory(work, dtw.row, envelope.low, envelope.high);
        return distance;
    }
};

}  // namespace

const Kernel& lb_keogh_kernel() {
    static constexpr Kernel kernel{.name = "lb-keogh",
                                   .summary = "LB_Kim and LB_Keogh, then early abandoning",
                                   .time = at_most_product_of_lengths,
                                   .space = at_most_sum_of_lengths,
                                   .prepare = prepare_pairwise<BoundsThenDtw>};
    return kernel;
}

}  // namespace sketchwarp
