#include "harness/plugins/mistakes.hpp"

#include <algorithm>
#include <cmath>

#include "harness/plugins/plugin.hpp"

namespace sketchwarp::harness {
namespace {

enum class Slip {
    other_cost,
    root,
    divided_by_lengths,
    sum_for_mean,
    integer_mean,
    integer_difference,
    first_dimension,
    no_dimensions,
    planar,
    zero_borders,
    no_diagonal,
    double_diagonal,
    no_first_cell,
    no_band,
    narrow_band,
    wide_band,
    unwidened_band,
};

struct Mistake {
    Slip slip;
    const char* advice;
    /// By default, the one that was asked for.
    std::optional<Cost> cost{};
};

constexpr Mistake mistakes[] = {
    {Slip::other_cost, "it computes the cost mean-abs; if you meant that, say so with --cost or in sketchwarp_traits",
     Cost::mean_abs},
    {Slip::other_cost, "it computes the cost squared; if you meant that, say so with --cost or in sketchwarp_traits",
     Cost::squared},
    {Slip::other_cost, "it computes the cost euclidean; if you meant that, say so with --cost or in sketchwarp_traits",
     Cost::euclidean},
    {Slip::root, "it takes the square root of the sum; return the sum itself"},
    {Slip::divided_by_lengths, "it divides the sum by m + n; return the sum itself"},
    {Slip::sum_for_mean, "it adds up absolute differences; --cost mean-abs is that sum divided by the dimensions",
     Cost::mean_abs},
    {Slip::integer_mean,
     "the mean of the differences is rounded down, as by a division of integers; divide by 2.0, not by 2",
     Cost::mean_abs},
    {Slip::integer_difference,
     "differences lose their fractions, as they do in an int or in abs(); use double and fabs()"},
    {Slip::first_dimension, "it compares only the first dimension; coordinate d of point i is a[i * dimensions + d]"},
    {Slip::no_dimensions, "it ignores `dimensions`; if you meant that, add one-dimension to sketchwarp_traits"},
    {Slip::planar, "points are interleaved: coordinate d of point i is a[i * dimensions + d], not a[d * m + i]"},
    {Slip::zero_borders,
     "the borders are 0, so a path may skip the start of a series; only D(0, 0) is 0, and the rest of them are "
     "infinite"},
    {Slip::no_diagonal, "the diagonal step is missing; take the least of three cells"},
    {Slip::double_diagonal, "a diagonal step counts its cost twice; here each step counts it once"},
    {Slip::no_first_cell, "the cost of the first two points is left out"},
    {Slip::no_band, "it ignores the radius; if you meant that, add no-window to sketchwarp_traits"},
    {Slip::narrow_band, "the band is one too narrow; a cell with |i - j| = radius is inside it"},
    {Slip::wide_band, "the band is one too wide; a cell with |i - j| = radius + 1 is outside it"},
    {Slip::unwidened_band,
     "the band must widen on the longer series' side: -radius - max(0, m - n) <= j - i <= radius + max(0, n - m)"},
};

/// DTW of one probe, with one mistake in it.
class MistakenDtw {
public:
    MistakenDtw(const Probe& probe, Slip slip, Cost cost) : probe_(probe), slip_(slip), cost_(cost) {}

    double distance() const {
        const double border = slip_ == Slip::zero_borders ? 0 : infinity;
        std::vector<double> row(n_ + 1, border);
        for (long i = 0; i < m_; ++i) {
            double diagonal = i == 0 ? 0 : border;
            for (long j = 0; j < n_; ++j) {
                const bool is_first = i == 0 && j == 0;
                const double cost = is_first && slip_ == Slip::no_first_cell ? 0 : cost_of(i, j);
                if (slip_ == Slip::no_diagonal && !is_first) diagonal = infinity;
                if (slip_ == Slip::double_diagonal && !is_first) diagonal += cost;
                const double cell = is_in_band(j - i) ? cost + std::min({diagonal, row[j], row[j + 1]}) : infinity;
                diagonal = std::exchange(row[j + 1], cell);
            }
        }
        if (slip_ == Slip::root) return std::sqrt(row.back());
        return slip_ == Slip::divided_by_lengths ? row.back() / static_cast<double>(m_ + n_) : row.back();
    }

private:
    double cost_of(long i, long j) const {
        const long stride = slip_ == Slip::no_dimensions ? 1 : probe_.dimensions;
        const long compared = slip_ == Slip::first_dimension ? 1 : stride;
        double sum = 0;
        for (long d = 0; d < compared; ++d) {
            double difference = slip_ == Slip::planar ? probe_.a[d * m_ + i] - probe_.b[d * n_ + j]
                                                      : probe_.a[i * stride + d] - probe_.b[j * stride + d];
            if (slip_ == Slip::integer_difference) difference = std::trunc(difference);
            sum += cost_ == Cost::mean_abs ? std::abs(difference) : difference * difference;
        }
        if (cost_ == Cost::euclidean) return std::sqrt(sum);
        if (cost_ == Cost::squared || slip_ == Slip::sum_for_mean) return sum;
        const double mean = sum / static_cast<double>(compared);
        return slip_ == Slip::integer_mean ? std::floor(mean) : mean;
    }

    bool is_in_band(long offset) const {
        if (slip_ == Slip::no_band) return true;
        const long radius = probe_.radius_or_length() + (slip_ == Slip::wide_band) - (slip_ == Slip::narrow_band);
        const long excess = slip_ == Slip::unwidened_band ? 0 : n_ - m_;
        return offset >= std::min(excess, 0L) - radius && offset <= std::max(excess, 0L) + radius;
    }

    const Probe& probe_;
    Slip slip_;
    Cost cost_;
    long m_ = probe_.m();
    long n_ = probe_.n();
};

}  // namespace

std::string advice_on(std::span<const Evidence> failed_case, std::span<const Evidence> all_cases,
                      const Distance& distance, const PluginTraits& traits) {
    const auto is_close = [](const Evidence& one) {
        return std::abs(one.given - one.right) <= 1e-4 * std::abs(one.right) && std::isfinite(one.right);
    };
    if (std::ranges::all_of(failed_case, is_close))
        return "only its first digits are right, as with float; use double throughout";

    const std::ptrdiff_t right_answers = std::ranges::count_if(
        all_cases, [](const Evidence& one) { return agrees_to_nine_digits(one.given, one.right); });
    const char* advice = "";
    std::ptrdiff_t most_explained = 0;
    for (const Mistake& mistake : mistakes) {
        // A file for the course is given points with an x and a y, so it cannot mistake their layout.
        if (traits.sketches && (mistake.slip == Slip::no_dimensions || mistake.slip == Slip::planar)) continue;
        const auto explains = [&](const Evidence& one) {
            const double value = MistakenDtw(*one.probe, mistake.slip, mistake.cost.value_or(distance.cost)).distance();
            // Any huge number may stand for infinity.
            return agrees_to_nine_digits(one.given, value) || (value == infinity && one.given >= 1e9);
        };
        if (!distance.is_plain_dtw() || !std::ranges::all_of(failed_case, explains)) continue;
        const std::ptrdiff_t explained = std::ranges::count_if(all_cases, explains);
        if (explained >= right_answers && explained > most_explained) advice = mistake.advice;
        most_explained = std::max(most_explained, explained);
    }
    return advice;
}

}  // namespace sketchwarp::harness
