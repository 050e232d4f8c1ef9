#include "kernels/filters/box_filter.hpp"

#include <cmath>

#include "elastic/point_cost.hpp"
#include "kernels/filters/routines.hpp"

namespace sketchwarp {
namespace {

/// Which box of a query takes the points left over. The choice moves every later border, and boxes are smallest when
/// borders fall on long steps, such as the pen's jumps.
std::size_t widest_box(Series query, std::size_t width) {
    const auto step_to = [&](std::size_t point) {
        return PointCost<Cost::mean_abs, 0>{query.dimensions}(query.point(point), query.point(point - 1));
    };
    std::size_t best = 0;
    double best_gain = 0;
    double gain = 0;
    for (std::size_t box = 1; box < query.length() / width; ++box) {
        gain += step_to(box * width) - step_to(box * width + query.length() % width);
        best = gain > best_gain ? box : best;
        best_gain = std::max(best_gain, gain);
    }
    return best;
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
std::size_t box_width(const References& references) {
    const std::size_t length = references.mean_length();
    if (length < 4 || length * references.dimensions() <= 32) return 1;
    return std::max<std::size_t>(std::lround(std::sqrt(length) / 3), 2);
}

template <class T>
PackedBlocks<T> pack_boxes(const Chunk& chunk, std::size_t dimensions, std::size_t width, Isa isa) {
    const std::size_t lanes = lanes_of<T>(isa);
    std::vector<std::uint32_t> counts(chunk.size());
    for (auto run = chunk.lengths().begin(); run != chunk.lengths().end();) {
        const auto next = std::upper_bound(run, chunk.lengths().end(), *run);
        std::fill_n(counts.begin() + (run - chunk.lengths().begin()), next - run, box_count(*run, width));
        run = next;
    }
    PackedBlocks<T> boxes(std::move(counts), lanes, 2 * dimensions);

    AlignedBuffer<std::uint16_t> points;
    points.reserve((chunk.lengths().back() * dimensions + 7) * lanes_of<std::uint16_t>(isa));
    std::array<const std::uint16_t*, max_vector_bytes> codes{};
    std::array<std::uint32_t, max_vector_bytes> lengths{};
    for (std::size_t b = 0; b < boxes.size(); ++b) {
        const std::size_t used = boxes[b].used_lanes;
        for (std::size_t lane = 0; lane < used; ++lane) codes[lane] = chunk.codes(b * lanes + lane);
        std::fill(codes.begin() + used, codes.end(), codes[0]);
        std::fill(std::ranges::copy(chunk.lengths().subspan(b * lanes, used), lengths.begin()).out, lengths.end(), 0);
        const BoxingJob<T> job{codes.data(),      lengths.data(), used == lanes ? lengths[0] : 0,
                               lengths[used - 1], dimensions,     width,
                               points.data(),     boxes.values(b)};
        if constexpr (sizeof(T) == 1)
            routines_for<FilterRoutines>(isa)->make_narrow_boxes(job);
        else
            routines_for<FilterRoutines>(isa)->make_boxes(job);
    }
    return boxes;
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
/// are lowered by `spread` and rounded down. Its high ends are rounded up. The spread is 1, or less for exact codes,
/// which are multiples of the scale.
template <class T>
void BoxFilter<T>::set_query(Series query, bool is_exact) {
    query_length_ = query.length();
    const double spread = is_exact ? std::max(1 - codebook_.scale() * units_per_code, 0.0) : 1;
    const std::size_t boxes = box_count(query_length_, width_);
    words_.clear();
    const std::size_t widest = widest_box(query, width_);
    for (std::size_t box = 0, end = 0; box < boxes; ++box) {
        const std::size_t begin = end;
        end += box == widest ? query_length_ - (boxes - 1) * width_ : width_;
        for (std::size_t d = 0; d < dimensions_; ++d) {
            double low = infinity;
            double high = -infinity;
            for (std::size_t point = begin; point < end; ++point) {
                low = std::min(low, query.point(point)[d]);
                high = std::max(high, query.point(point)[d]);
            }
            const double bottom = std::max(codebook_.position(low, d) * units_per_code - spread, 0.0);
            const double top = std::min<double>(codebook_.position(high, d) * units_per_code, unreachable<T>);
            const auto whole = static_cast<T>(top);
            words_.push_back(to_word(static_cast<T>(bottom)));
            words_.push_back(to_word<T>(whole + (whole < top)));
        }
    }
    sweeper_.set_query(words_.data(), boxes);
}

/// The diagonals of boxes that the band touches. Box b holds the points from b w on, but from the box that took the
/// points left over it reaches further by that many, which is the series' lag.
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

template PackedBlocks<std::uint8_t> pack_boxes(const Chunk&, std::size_t, std::size_t, Isa);
template PackedBlocks<std::uint16_t> pack_boxes(const Chunk&, std::size_t, std::size_t, Isa);
template class BoxFilter<std::uint8_t>;
template class BoxFilter<std::uint16_t>;

}  // namespace sketchwarp
