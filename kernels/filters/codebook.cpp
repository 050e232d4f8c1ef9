#include "kernels/filters/codebook.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "sketchwarp/neighbour_queue.hpp"

namespace sketchwarp {
namespace {

constexpr double widest_difference = 32767;

/// The distance to the nearest integer. The sum with 1.5 * 2^52 has no bits left for a fraction, so it rounds the
/// value without a call. It is exact below 2^51, and callers check the range.
double fraction_of(double value) {
    constexpr double rounder = 0x1.8p52;
    return std::abs((value + rounder) - rounder - value);
}

/// In one dimension.
struct Extent {
    double low = infinity;
    double high = -infinity;

    double width() const { return high - low; }
};

/// One in this many series may be wild without effect on the codebook.
constexpr std::size_t series_per_wild_one = 32;

/// The end of the bulk of the series: past the few outermost, or past all that share the very outermost value, as those
/// do that have a sentinel for what is missing. Reorders them.
double end_of_bulk(std::span<Extent> series, auto is_further_out, double Extent::*end) {
    const double outermost = std::ranges::min(series, is_further_out, end).*end;
    const std::size_t sharing = std::ranges::count(series, outermost, end);
    const std::size_t few = series.size() / series_per_wild_one;
    const auto rank = series.begin() + (few > 0 && 2 * sharing < series.size() ? std::max(few, sharing) : few);
    std::ranges::nth_element(series, rank, is_further_out, end);
    return *rank.*end;
}

/// The extent of the series, less their ends that are further from the bulk of them than it is wide.
Extent usual_extent(std::span<Extent> series) {
    const Extent bulk{end_of_bulk(series, std::less(), &Extent::low),
                      end_of_bulk(series, std::greater(), &Extent::high)};
    Extent usual = bulk;
    for (const auto [low, high] : series) {
        if (bulk.low - low <= bulk.width()) usual.low = std::min(usual.low, low);
        if (high - bulk.high <= bulk.width()) usual.high = std::max(usual.high, high);
    }
    return usual;
}

}  // namespace

Codebook::Codebook(const References& references, Isa isa, std::size_t sample)
    : routines_(*routines_for<FilterRoutines>(isa)) {
    const std::size_t dimensions = references.dimensions();
    if (const ByteSeries* const bytes = references.bytes()) {
        low_.assign(dimensions, bytes->origin);
        integer_shift_ = 8;
        scale_ = 256;
    } else {
        fit(*references.dataset(), std::min(sample, references.size()));
    }
    low_.resize(dimensions * points_per_run);
    for (std::size_t at = dimensions; at < low_.size(); ++at) low_[at] = low_[at - dimensions];
}

void Codebook::fit(const Dataset& references, std::size_t count) {
    const std::size_t dimensions = references.dimensions();
    std::vector<Extent> extents(dimensions * count);
    std::size_t with_fractions = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const std::span values = references[i * references.size() / count].values;
        with_fractions += std::ranges::any_of(values, [](double value) { return fraction_of(value) != 0; });
        for (std::size_t d = 0; d < dimensions; ++d) {
            Extent own;
            for (std::size_t at = d; at < values.size(); at += dimensions)
                own = {std::min(own.low, values[at]), std::max(own.high, values[at])};
            extents[d * count + i] = own;
        }
    }

    std::vector<Extent> box;
    double range = 0;
    double magnitude = 0;
    for (std::size_t d = 0; d < dimensions; ++d) {
        const Extent& side = box.emplace_back(usual_extent(std::span(extents).subspan(d * count, count)));
        range = std::max(range, side.width());
        magnitude = std::max({magnitude, -side.low, side.high});
    }
    if (range <= widest_difference && magnitude < 0x1p50 && with_fractions <= count / series_per_wild_one) {
        integer_shift_ = std::countl_zero(static_cast<std::uint16_t>(std::max(range, 255.0)));
        scale_ = 1U << integer_shift_;
    } else if (range >= 1e-140 && range <= 1e140) {
        scale_ = top / range;
    }
    // What the sample missed may lie on either side, so the codes that are to spare are shared between the two.
    for (const Extent& side : box) {
        const double spare = is_usable() ? top / scale_ - side.width() : 0;
        low_.push_back(holds_integers() ? std::floor(side.low) - std::floor(spare / 2) : side.low - spare / 2);
    }
}

bool Codebook::encode(std::span<const double> values, std::uint16_t* codes) const {
    return routines_.encode({values.data(), values.size(), low_.data(), low_.size(), scale_, integer_shift_, codes});
}

void Codebook::encode(std::span<const std::uint8_t> bytes, std::uint16_t* codes) const {
    routines_.encode_bytes(bytes.data(), bytes.size(), codes);
}

bool Codebook::encode_offsets(Series query, std::uint16_t* offsets) const {
    if (!holds_integers()) return false;
    const double greatest_offset = unreachable<std::uint16_t> >> integer_shift_;
    for (std::size_t at = 0; at < query.values.size();) {
        double widest_cost = 0;
        for (std::size_t d = 0; d < query.dimensions; ++d, ++at) {
            const double offset = query.values[at] - low_[d];
            const double widest = std::max(offset, greatest_offset - offset);
            if (widest > widest_difference || fraction_of(query.values[at]) != 0) return false;
            offsets[at] = static_cast<std::uint16_t>(static_cast<int>(offset));
            widest_cost += widest;
        }
        if (widest_cost > top) return false;
    }
    return true;
}

}  // namespace sketchwarp
