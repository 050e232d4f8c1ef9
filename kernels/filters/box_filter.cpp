#include "kernels/filters/box_filter.hpp"

#include <cmath>
#include <functional>

#include "kernels/filters/routines.hpp"

namespace sketchwarp {
namespace {

/// Which box takes the points left over. The choice moves every later border, and boxes are smallest when borders fall
/// on long steps, such as the pen's jumps.
template <class Value>
std::size_t widest_box(const Value* values, std::size_t boxes, std::size_t left_over, auto dimensions, auto width) {
    using Sum = std::common_type_t<Value, std::int64_t>;
    const auto step_to = [&](std::size_t point) {
        Sum step = 0;
        for (std::size_t at = point * dimensions; at < (point + 1) * dimensions; ++at)
            step += std::abs(values[at] - values[at - dimensions]);
        return step;
    };
    std::size_t best = 0;
    Sum best_gain = 0;
    Sum gain = 0;
    for (std::size_t box = 1; box < boxes; ++box) {
        gain += step_to(box * width) - step_to(box * width + left_over);
        best = gain > best_gain ? box : best;
        best_gain = std::max(best_gain, gain);
    }
    return best;
}

/// Calls `use(dimension, low, high)` for each dimension of each box in turn, on the values as `convert` gives them.
template <class Value>
void for_each_side(const Value* values, std::size_t length, auto dimensions, auto width, auto convert, auto use) {
    const auto enclose_next = [&](auto points) {
        for (std::size_t d = 0; d < dimensions; ++d) {
            auto low = convert(values[d]);
            auto high = low;
            for (std::size_t point = 1; point < points; ++point) {
                low = std::min(low, convert(values[point * dimensions + d]));
                high = std::max(high, convert(values[point * dimensions + d]));
            }
            use(d, low, high);
        }
        values += points * dimensions;
    };
    const std::size_t boxes = box_count(length, width);
    const std::size_t widest_points = length - (boxes - 1) * width;
    const std::size_t widest =
        widest_points > width ? widest_box(values, boxes, widest_points - width, dimensions, width) : 0;
    for (std::size_t box = 0; box < boxes; ++box) {
        if (box == widest)
            enclose_next(widest_points);
        else
            enclose_next(width);
    }
}

template <class T>
typename LaneSweeper<T>::Routine box_routine(const FilterRoutines& routines) {
    if constexpr (sizeof(T) == 1)
        return routines.sweep_narrow_boxes;
    else
        return routines.sweep_boxes;
}

}  // namespace

/// Wider boxes cost less and drop less; the balance moves with the root of the length. Very short series are so cheap
/// that handling a survivor would cost more than boxes save.
std::size_t box_width(const Dataset& references) {
    const std::size_t length = references.points() / references.size();
    if (length < 4 || length * references.dimensions() <= 32) return 1;
    return std::max<std::size_t>(std::lround(std::sqrt(length) / 3), 2);
}

template <class T>
PackedBlocks<T> pack_boxes(const Chunk& chunk, std::size_t dimensions, std::size_t width, std::size_t lanes) {
    std::vector<std::uint32_t> counts;
    counts.reserve(chunk.size());
    for (const std::uint32_t length : chunk.lengths()) counts.push_back(box_count(length, width));
    // A box whose low end is the top and whose high end is 0 is far from everything, so padding keeps no column alive.
    std::vector<T> padding;
    for (std::size_t d = 0; d < dimensions; ++d) padding.insert(padding.end(), {unreachable<T>, 0});

    const auto write = [&](std::size_t position, T* values, std::size_t stride) {
        const auto high_bits = [](unsigned code) { return code >> (16 - 8 * sizeof(T)); };
        const auto store = [values, stride](std::size_t /*d*/, unsigned low, unsigned high) mutable {
            values[0] = low;
            values[stride] = high;
            values += 2 * stride;
        };
        const auto box = [&](auto... shape) {
            for_each_side(chunk.codes(position), chunk.lengths()[position], shape..., high_bits, store);
        };
        // Sketches have two dimensions and two points a box. As constants, those halve the time to index them.
        constexpr std::integral_constant<std::size_t, 2> two;
        if (dimensions == two && width == two)
            box(two, two);
        else
            box(dimensions, width);
    };
    return {std::move(counts), lanes, padding, write};
}

template <class T>
BoxFilter<T>::BoxFilter(const Codebook& codebook, const KernelOptions& options, std::size_t dimensions,
                        std::size_t width)
    : codebook_(codebook),
      options_(options),
      dimensions_(dimensions),
      width_(width),
      sweeper_(box_routine<T>(*routines_for<FilterRoutines>(options.isa)), options, dimensions) {}

template <class T>
LaneScale BoxFilter<T>::scale_of(unsigned shift) const {
    return {options_.cost, dimensions_, codebook_.scale() * units_per_code, 0, 0, static_cast<double>(width_ << shift)};
}

template <class T>
void BoxFilter<T>::set_cutoff(double cutoff) {
    unsigned shift = 0;
    while (shift + 2 < bits && scale_of(shift).greatest_value(cutoff) >= unreachable<T>) ++shift;
    sweeper_.set_shift(shift);
    scale_ = scale_of(shift);
    threshold_ = scale_.template threshold<T>(cutoff);
}

/// Rounding must never widen a gap; then the filter's error, the e of lane_scale.hpp, is 0. A reference's ends are
/// rounded down, so a high end stored as 7 may really be up to 7 + spread. To make up for that, the query's low ends
/// are lowered by `spread` and rounded down. Its high ends are rounded up. The spread is 1, or less for integer data,
/// whose codes are multiples of the scale.
template <class T>
void BoxFilter<T>::set_query(Series query) {
    query_length_ = query.length();
    const double spread = codebook_.holds_integers() ? std::max(1 - codebook_.scale() * units_per_code, 0.0) : 1;
    words_.clear();
    for_each_side(query.values.data(), query_length_, dimensions_, width_, std::identity(),
                  [&](std::size_t d, double low, double high) {
                      const double top = std::min<double>(codebook_.position(high, d) * units_per_code, unreachable<T>);
                      const auto whole = static_cast<T>(top);
                      words_.push_back(
                          to_word(static_cast<T>(std::max(codebook_.position(low, d) * units_per_code - spread, 0.0))));
                      words_.push_back(to_word<T>(whole + (whole < top)));
                  });
    sweeper_.set_query(words_.data(), box_count(query_length_, width_));
}

/// The diagonals of boxes that the band touches. Box b holds the points from b w on, but after the box that took the
/// points left over it starts later by that many, which is the series' lag.
template <class T>
Reach BoxFilter<T>::reach_in_boxes(std::span<const std::uint32_t> lengths) const {
    const Reach reach = reach_of(options_.window, query_length_, lengths);
    if (options_.window == Window()) return reach;
    const std::size_t reference_lag = lengths.front() == lengths.back() ? lengths.front() % width_ : width_ - 1;
    const std::size_t query_lag = query_length_ % width_;
    return {(reach.below + reference_lag + width_ - 1) / width_, (reach.above + query_lag + width_ - 1) / width_};
}

template <class T>
void BoxFilter<T>::filter(const Chunk& chunk, const Block<T>& block, std::size_t first,
                          std::vector<Candidate>& survivors, Work& work) {
    if (query_length_ < width_) {
        for (std::uint32_t lane = 0; lane < block.used_lanes; ++lane)
            survivors.push_back({0, static_cast<std::uint32_t>(first + lane)});
        return;
    }
    const Reach reach = reach_in_boxes(chunk.lengths().subspan(first, block.used_lanes));
    const auto kept = sweeper_.sweep(block, reach, threshold_, pruning_for(block), work);
    const std::size_t before = survivors.size();
    survivors.resize(before + kept.size());
    std::ranges::transform(kept, survivors.data() + before, [first, scale = scale_](LaneResult<T> result) {
        return Candidate{scale.least_distance(result.value), static_cast<std::uint32_t>(first + result.lane)};
    });
    work.dropped_by_filter += block.used_lanes - kept.size();
}

template PackedBlocks<std::uint8_t> pack_boxes(const Chunk&, std::size_t, std::size_t, std::size_t);
template PackedBlocks<std::uint16_t> pack_boxes(const Chunk&, std::size_t, std::size_t, std::size_t);
template class BoxFilter<std::uint8_t>;
template class BoxFilter<std::uint16_t>;

}  // namespace sketchwarp
