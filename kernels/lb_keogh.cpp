#include "elastic/engines/rolling_row.hpp"
#include "kernels/filters/lower_bounds.hpp"
#include "kernels/pairwise.hpp"

namespace sketchwarp {
namespace {

class BoundsThenDtw {
public:
    explicit BoundsThenDtw(const Recurrence& recurrence) : cost_(recurrence.cost), dtw_(recurrence) {}

    double distance(const Pair& pair, Work& work) {
        if (with_point_cost(cost_, pair.a.dimensions, [&](auto cost) { return drops(pair, cost, work); }))
            return infinity;
        const double distance = dtw_.distance(pair, work);
        note_bytes(work, dtw_.bytes() + bytes_of(envelope_.low, envelope_.high));
        return distance;
    }

private:
    bool drops(const Pair& pair, auto cost, Work& work) {
        if (lb_kim(pair.a, pair.b, cost) > pair.cutoff) {
            ++work.dropped_by_kim;
            return true;
        }
        if (pair.a.values.data() != enclosed_.a.values.data() || pair.band != enclosed_.band) {
            envelope_.enclose(pair.a, pair.band);
            nearest_.resize(pair.a.dimensions);
            enclosed_ = pair;
        }
        const bool is_beyond = lb_keogh(envelope_, pair.b, cost, pair.cutoff, nearest_.data()) > pair.cutoff;
        work.dropped_by_keogh += is_beyond;
        return is_beyond;
    }

    Cost cost_;
    RollingRow<true> dtw_;
    Envelope envelope_;
    std::vector<double> nearest_;
    /// What the envelope was made for; it serves again while the references keep their length.
    Pair enclosed_;
};

}  // namespace

const Kernel& lb_keogh_kernel() {
    static constexpr Kernel kernel{.name = "lb-keogh",
                                   .summary = "LB_Kim and LB_Keogh, then early abandoning",
                                   .time = at_most_product_of_lengths,
                                   .space = at_most_sum_of_lengths,
                                   .prepare = prepare_engine<BoundsThenDtw>};
    return kernel;
}

}  // namespace sketchwarp
