// One lower bound for all the windows of a group, with a group in each lane.
//
// The pattern gives the rows, and the group's points the columns. A cell costs the distance from the pattern's point to
// the column's range, which is no more than it costs in any window. A path may start in the first column of any window,
// keep to the band of any window, and end in the last column of any. So every window's best path is among these.
// For 3 windows of 4 points and a radius of 1, with S for a start and E for an end:
//
//     S S S x . .
//     x x x x x .
//     . x x x x x
//     . . x E E E
#pragma once

#include <type_traits>

#include "search/vector/group_ranges.hpp"

namespace sketchwarp::SKETCHWARP_ISA {

template <class Point>
class GroupBound {
public:
    GroupBound(const GroupJob& job, Point cost)
        : job_(job),
          cost_(cost),
          span_(job.span()),
          ranges_(reinterpret_cast<ChannelRanges*>(job.memory)),
          low_(reinterpret_cast<Floats*>(ranges_ + cost.dimensions())),
          high_(low_ + span_ * cost.dimensions()),
          to_come_(high_ + span_ * cost.dimensions()),
          row_(to_come_ + span_ + 1),
          limit_(Floats::load_unaligned(job.limits)) {
        GroupRanges::lay_out(job, low_, ranges_);
    }

    /// Every path has a start and an end, and visits each of the columns between them that all windows share.
    void screen() const {
        const std::size_t dimensions = cost_.dimensions();
        const float* const unwarped = job_.pattern;
        const std::size_t middle = job_.windows / 2;
        Floats bound = least_cost(0, 0) + (job_.m > 1 ? least_cost(job_.m - 1, job_.m - 1) : Floats(0));
        Floats guess(0);
        Floats blur(0);
        for (std::size_t t = job_.windows; t + 1 < job_.m; ++t) {
            const Floats* const y = low_ + t * dimensions;
            bound = plus_cost(bound, [&](std::size_t d) {
                const Floats centre = ranges_[d].centre(y[d]);
                const Floats beyond = beyond_envelope(centre, centre, t * dimensions + d) - ranges_[d].radius(y[d]);
                return xsimd::max(beyond, Floats(0));
            });
            guess = plus_cost(guess, [&](std::size_t d) {
                return ranges_[d].centre(y[d]) - unwarped[(t - middle) * dimensions + d];
            });
            blur = plus_cost(blur, [&](std::size_t d) { return ranges_[d].radius(y[d]); });
        }
        bound.store_unaligned(job_.bounds);
        (guess + bound).store_unaligned(job_.guesses);
        blur.store_unaligned(job_.blurs);
    }

    void align() {
        lay_out_columns();
        for (std::size_t x = 0; x <= span_; ++x) row_[x] = Floats(x < job_.windows ? 0 : unreached);
        live_end_ = job_.windows;
        trim();

        std::size_t i = 0;
        for (; i + height <= job_.m && live_begin_ < live_end_; i += height) sweep<height>(i);
        for (; i < job_.m && live_begin_ < live_end_; ++i) sweep<1>(i);

        Floats bound(unreached);
        for (std::size_t x = job_.m; x <= span_; ++x) bound = xsimd::min(bound, row_[x]);
        bound.store_unaligned(job_.bounds);
    }

private:
    /// Rows that advance together, so that a cell need not wait for the one on its left.
    static constexpr std::size_t height = 4;
    static constexpr float unreached = __builtin_inff();

    /// Floats that are not negative are in the order of their bits, and integers have more of the core to themselves.
    static Floats least(Floats a, Floats b) { return as<float>(xsimd::min(as<std::int32_t>(a), as<std::int32_t>(b))); }

    [[gnu::always_inline]] Floats plus_cost(Floats sum, const auto& difference) const {
        if constexpr (std::is_same_v<Point, PointCost<Cost::squared, 1>>)
            return multiply_add(difference(0), difference(0), sum);
        else
            return sum + cost_.of(difference);
    }

    /// Negative if the range and the envelope meet.
    Floats beyond_envelope(Floats low, Floats high, std::size_t at) const {
        return xsimd::max(low - job_.highest[at], job_.lowest[at] - high);
    }

    /// Of row i, among as many columns from `first` on as there are windows.
    Floats least_cost(std::size_t i, std::size_t first) const {
        const std::size_t dimensions = cost_.dimensions();
        Floats lowest(unreached);
        for (std::size_t t = first; t < first + job_.windows; ++t) {
            lowest = least(lowest, cost_.of([&](std::size_t d) {
                const Floats y = low_[t * dimensions + d];
                const Floats gap = xsimd::abs(ranges_[d].centre(y) - job_.pattern[i * dimensions + d]);
                return xsimd::max(gap - ranges_[d].radius(y), Floats(0));
            }));
        }
        return lowest;
    }

    /// Turns each y into its range, and bounds what the columns from each one on must cost.
    void lay_out_columns() const {
        const std::size_t dimensions = cost_.dimensions();
        const Floats end_cost = least_cost(job_.m - 1, job_.m - 1);
        Floats sum = to_come_[span_] = Floats(0);
        Floats blur(0);
        for (std::size_t t = span_; t-- > 0;) {
            blur = plus_cost(blur, [&](std::size_t d) { return ranges_[d].radius(low_[t * dimensions + d]); });
            const Floats cost = cost_.of([&](std::size_t d) {
                const std::size_t at = t * dimensions + d;
                const Floats centre = ranges_[d].centre(low_[at]);
                const Floats radius = ranges_[d].radius(low_[at]);
                low_[at] = centre - radius;
                high_[at] = centre + radius;
                return xsimd::max(beyond_envelope(centre - radius, centre + radius, at), Floats(0));
            });
            if (t + 1 >= job_.windows && t < job_.m) sum += t + 1 == job_.m ? end_cost : cost;
            to_come_[t] = sum;
        }
        blur.store_unaligned(job_.blurs);
    }

    /// Whether in some lane a path through a cell in column x - 1 could end within the limit.
    bool is_live(Floats cell, std::size_t x) const { return xsimd::any(cell + to_come_[x] <= limit_); }

    void trim() {
        while (live_begin_ < live_end_ && !is_live(row_[live_begin_], live_begin_))
            row_[live_begin_++] = Floats(unreached);
        while (live_begin_ < live_end_ && !is_live(row_[live_end_ - 1], live_end_ - 1))
            row_[--live_end_] = Floats(unreached);
    }

    /// From the first live column of the row before, to where nothing alive leads further.
    template <std::size_t Height>
    void sweep(std::size_t i) {
        const std::size_t dimensions = cost_.dimensions();
        const float* const points = job_.pattern + i * dimensions;
        const Floats* const low = low_;
        const Floats* const high = high_;
        Floats* const row = row_;
        // Row i + h has the columns t with i + h <= t + below and t < i + h + above.
        const std::size_t below = job_.radius;
        const std::size_t above = job_.radius + job_.windows;

        std::size_t t = greater(greater<std::size_t>(live_begin_, 1) - 1, greater(i, below) - below);
        live_begin_ = t + 1;
        Floats corner = row[t];
        row[t] = Floats(unreached);
        Floats left[Height];
        Floats first_values[Height];
        unrolled<Height>([&](std::size_t h) {
            left[h] = Floats(unreached);
            first_values[h] = Floats(points[h * dimensions]);
        });

        const auto step = [&](bool is_at_edge) __attribute__((always_inline)) {
            Floats diagonal = corner;
            Floats up = corner = row[t + 1];
            unrolled<Height>([&](std::size_t h) __attribute__((always_inline)) {
                up = plus_cost(least(least(diagonal, up), left[h]), [&](std::size_t d) {
                    const Floats value = d == 0 ? first_values[h] : Floats(points[h * dimensions + d]);
                    return value - xsimd::min(xsimd::max(value, low[t * dimensions + d]), high[t * dimensions + d]);
                });
                if (is_at_edge && (i + h > t + below || t >= i + h + above)) up = Floats(unreached);
                diagonal = left[h];
                left[h] = up;
            });
            row[t + 1] = up;
        };

        const std::size_t end = lesser(span_, i + Height - 1 + above);
        const std::size_t sure_end = lesser(lesser(end, i + above), live_end_ + Height - 1);
        for (; t < sure_end && t + below + 1 < i + Height; ++t) step(true);
        for (; t < sure_end; ++t) step(false);
        while (t < end) {
            step(true);
            ++t;
            Floats best = left[0];
            unrolled<Height>([&](std::size_t h) { best = least(best, left[h]); });
            if (t >= live_end_ && !is_live(best, t)) break;
        }
        live_end_ = t + 1;
        trim();
    }

    const GroupJob& job_;
    Point cost_;
    std::size_t span_;
    ChannelRanges* ranges_;
    Floats* low_;
    Floats* high_;
    Floats* to_come_;
    /// row_[t + 1] is column t, and row_[0] the border. Outside the live part it is all unreached.
    Floats* row_;
    std::size_t live_begin_ = 0;
    std::size_t live_end_ = 0;
    Floats limit_;
};

}  // namespace sketchwarp::SKETCHWARP_ISA
