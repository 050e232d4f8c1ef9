// A slice is scanned tile by tile, and a tile stage by stage. The first stages run in place, on spans of adjacent
// windows. Once most lanes of those spans are dead, the survivors are copied side by side into packs, which run the
// later stages with full vectors.
#include "vision/tiled_scan.hpp"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

namespace sketchwarp::vision {
namespace {

/// Packing a window costs about as much as running one node on one span for each so many of its corners.
constexpr std::size_t corners_per_node = 45;

/// A pack runs at least one node for each so many of its corners before its survivors are packed again.
constexpr std::size_t corners_per_packed_node = 3;

std::uint64_t low_bits(int count) { return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1; }

/// OpenCV skips the window after one that the first stage rejects, so in a run of rejected windows every other one
/// causes a skip. `carry` is 1 if the first window is skipped, and becomes that for the next 64.
std::uint64_t skipped_windows(std::uint64_t rejected, std::uint64_t& carry) {
    constexpr std::uint64_t even = 0x5555555555555555;
    rejected &= ~carry;
    const std::uint64_t starts = rejected & ~(rejected << 1);
    const std::uint64_t runs_from_even = rejected & ~(rejected + (starts & even));
    const std::uint64_t causes = rejected & ~(runs_from_even ^ even);
    return causes << 1 | std::exchange(carry, causes >> 63);
}

/// Dead lanes read what was never computed, so new memory is cleared.
template <class T>
void make_room(AlignedBuffer<T>& buffer, std::size_t size) {
    if (buffer.size() < size) std::fill_n(buffer.reserve(size), size, T{});
}

/// Windows are numbered row by row within the tile.
class TiledScan {
public:
    TiledScan(const Image& image, const Slice& slice, const TilePlan& plan, const PlacedCascade& packed,
              const TileRoutines& routines, TileScratch& scratch)
        : image_(image),
          slice_(slice),
          layout_(plan.layout),
          placed_(plan.placed),
          packed_(packed),
          routines_(routines),
          scratch_(scratch) {
        result_.reached.resize(stage_count() + 1);
        prepare_scratch();
    }

    SliceResult run() && {
        for (first_column_ = 0; first_column_ < slice_.level.columns; first_column_ += tile_columns) {
            const int columns = std::min(tile_columns, slice_.level.columns - first_column_);
            integrate(columns);
            normalise(columns);
            std::size_t stage = run_in_place();
            list_survivors();
            while (stage < stage_count() && !survivors_.empty()) stage = run_in_packs(stage);
        }
        result_.reached.back() = result_.passed.size();
        return std::move(result_);
    }

private:
    std::size_t stage_count() const { return placed_.stages().size(); }
    std::int32_t origin_of(int row) const { return row * layout_.step * layout_.row_length; }

    void prepare_scratch() {
        const int rows = (slice_.rows - 1) * layout_.step + layout_.window_height;
        scratch_.row_taps.resize(rows);
        for (int y = 0; y < rows; ++y) {
            scratch_.row_taps[y] = tap_of(slice_.first_row * layout_.step + y, image_.height, slice_.level.size.height);
        }
        // Dead lanes read past the ends of rows, and so of the last one.
        make_room(scratch_.integrals, (rows + 2) * layout_.row_length);
        make_room(scratch_.squares, (rows + 2) * layout_.row_length);
        make_room(scratch_.pixels, 2 * layout_.row_length);
        make_room(scratch_.firsts, layout_.row_length);
        make_room(scratch_.weights, layout_.row_length);
        make_room(scratch_.packed, packed_corners(layout_) * max_lanes);
        make_room(scratch_.gains, slice_.rows * tile_columns + max_lanes);
        const std::size_t spans = slice_.rows * tile_columns / routines_.lanes;
        scratch_.origins.reserve(spans);
        scratch_.windows.reserve(spans);
        scratch_.passed.reserve(spans);
        scratch_.votes.reserve(spans * routines_.lanes);
    }

    void integrate(int columns) {
        const int step = layout_.step;
        const auto tap_at = [&](int entry) {
            return tap_of(first_column_ * step + entry - 1, image_.width, slice_.level.size.width);
        };
        const int needed = columns + layout_.window_width / step;
        const int entries = (needed + routines_.lanes - 1) / routines_.lanes * routines_.lanes;
        const int left = tap_at(0).first;
        for (int x = 0; x < entries * step; ++x) {
            const Tap tap = tap_at(x);
            const int index = x % step * layout_.phase_length + x / step;
            scratch_.firsts.data()[index] = tap.first - left;
            scratch_.weights.data()[index] = tap.weight;
        }
        const int span = std::min(tap_at(entries * step - 1).first + 2, image_.width) - left;
        make_room(scratch_.blended, span + 8 * max_lanes);
        routines_.integrate(
            layout_,
            {image_.pixels.data(), image_.width, image_.height, scratch_.row_taps.data(),
             static_cast<int>(scratch_.row_taps.size()), left, span, scratch_.firsts.data(), scratch_.weights.data(),
             entries},
            {scratch_.integrals.data(), scratch_.squares.data(), scratch_.pixels.data(), scratch_.blended.data()});
    }

    void normalise(int columns) {
        for (int row = 0; row < slice_.rows; ++row) {
            alive_[row] =
                low_bits(columns) & routines_.normalise(layout_, scratch_.integrals.data() + origin_of(row),
                                                        scratch_.squares.data() + origin_of(row), placed_.interior(),
                                                        columns, max_gain_, scratch_.gains.data() + row * tile_columns);
        }
    }

    /// Returns the first stage that is better run in packs. The first stage of all always runs here.
    std::size_t run_in_place() {
        for (std::size_t stage = 0; stage < stage_count(); ++stage) {
            const std::size_t spans = cover_with_spans();
            const std::size_t nodes = placed_.stages()[stage].node_count;
            if (stage > 0 && spans * nodes * corners_per_node >= alive_count() * packed_corners(layout_)) return stage;
            run_on_spans(stage, spans);
        }
        return stage_count();
    }

    std::size_t alive_count() const {
        std::size_t count = 0;
        for (int row = 0; row < slice_.rows; ++row) count += std::popcount(alive_[row]);
        return count;
    }

    /// Each span starts at the leftmost living window that is not yet covered. Returns their number.
    std::size_t cover_with_spans() {
        std::size_t count = 0;
        const std::uint64_t span = low_bits(routines_.lanes);
        for (int row = 0; row < slice_.rows; ++row) {
            for (std::uint64_t left = alive_[row]; left != 0; ++count) {
                const int column = std::countr_zero(left);
                left &= ~(span << column);
                scratch_.origins.data()[count] = origin_of(row) + column;
                scratch_.windows.data()[count] = row * tile_columns + column;
            }
        }
        return count;
    }

    void run_on_spans(std::size_t stage, std::size_t spans) {
        const bool is_last = stage + 1 == stage_count();
        routines_.run_stage(
            placed_.stages()[stage],
            {spans, scratch_.integrals.data(), scratch_.origins.data(), scratch_.gains.data(), scratch_.windows.data(),
             scratch_.passed.data(), is_last ? scratch_.votes.data() : nullptr});
        Masks passed{};
        for (std::size_t span = 0; span < spans; ++span) {
            const std::uint32_t window = scratch_.windows.data()[span];
            passed[window / tile_columns] |= std::uint64_t{scratch_.passed.data()[span]} << window % tile_columns;
        }
        for (int row = 0; stage == 0 && row < slice_.rows; ++row) {
            alive_[row] &= ~skipped_windows(alive_[row] & ~passed[row], skip_carries_[row]);
        }
        result_.reached[stage] += alive_count();
        for (int row = 0; row < slice_.rows; ++row) alive_[row] &= passed[row];

        for (std::size_t span = 0; is_last && span < spans; ++span) {
            const std::int32_t window = scratch_.windows.data()[span];
            const std::uint64_t lanes =
                alive_[window / tile_columns] >> window % tile_columns & low_bits(routines_.lanes);
            for_each_bit(
                lanes, [&](int lane) { add_hit(window + lane, scratch_.votes.data()[span * routines_.lanes + lane]); });
        }
    }

    void list_survivors() {
        survivors_.clear();
        for (int row = 0; row < slice_.rows; ++row) {
            for_each_bit(alive_[row], [&](int column) { survivors_.push_back(row * tile_columns + column); });
        }
    }

    /// Runs enough stages to repay the packing, and returns the next. The survivors are then packed afresh.
    std::size_t run_in_packs(std::size_t first) {
        std::size_t end = survivors_.size() <= max_lanes ? stage_count() : first;
        for (std::size_t nodes = 0; end < stage_count() && nodes * corners_per_packed_node < packed_corners(layout_);
             ++end) {
            nodes += packed_.stages()[end].node_count;
        }
        std::size_t kept = 0;
        for (std::size_t begin = 0; begin < survivors_.size(); begin += max_lanes) {
            const std::span windows =
                std::span(survivors_).subspan(begin, std::min<std::size_t>(max_lanes, survivors_.size() - begin));
            for_each_bit(run_pack(windows, first, end), [&](int lane) { survivors_[kept++] = windows[lane]; });
        }
        survivors_.resize(kept);
        return end;
    }

    /// Returns a bit for each window that passes the stages from `first` up to `end`.
    std::uint64_t run_pack(std::span<const std::int32_t> windows, std::size_t first, std::size_t end) {
        std::array<std::int32_t, max_lanes> origins{};
        std::array<float, max_lanes> gains{};
        for (std::size_t lane = 0; lane < windows.size(); ++lane) {
            origins[lane] = origin_of(windows[lane] / tile_columns) + windows[lane] % tile_columns;
            gains[lane] = scratch_.gains.data()[windows[lane]];
        }
        routines_.pack(layout_, scratch_.integrals.data(), origins.data(), scratch_.packed.data());

        std::uint64_t alive = low_bits(static_cast<int>(windows.size()));
        std::array<double, max_lanes> votes{};
        for (std::size_t stage = first; stage < end && alive != 0; ++stage) {
            result_.reached[stage] += std::popcount(alive);
            std::array<std::int32_t, max_lanes> starts{};
            std::array<std::uint32_t, max_lanes> passed{};
            const int lowest = std::countr_zero(alive) / routines_.lanes * routines_.lanes;
            std::size_t spans = 0;
            for (int lane = lowest; alive >> lane != 0; lane += routines_.lanes) starts[spans++] = lane;
            routines_.run_stage(packed_.stages()[stage],
                                {spans, scratch_.packed.data(), starts.data(), gains.data(), starts.data(),
                                 passed.data(), stage + 1 == stage_count() ? &votes[lowest] : nullptr});
            std::uint64_t all_passed = 0;
            for (std::size_t span = 0; span < spans; ++span) all_passed |= std::uint64_t{passed[span]} << starts[span];
            alive &= all_passed;
        }
        if (end == stage_count()) for_each_bit(alive, [&](int lane) { add_hit(windows[lane], votes[lane]); });
        return alive;
    }

    template <class Visit>
    static void for_each_bit(std::uint64_t bits, const Visit& visit) {
        for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
    }

    void add_hit(std::int32_t window, double votes) {
        result_.passed.push_back(
            {first_column_ + window % tile_columns, slice_.first_row + window / tile_columns, votes});
    }

    using Masks = std::array<std::uint64_t, tile_rows>;

    const Image& image_;
    const Slice& slice_;
    const TileLayout& layout_;
    const PlacedCascade& placed_;
    const PlacedCascade& packed_;
    const TileRoutines& routines_;
    TileScratch& scratch_;
    const float max_gain_ = max_gain({layout_.window_width, layout_.window_height});

    int first_column_ = 0;
    Masks alive_{};
    Masks skip_carries_{};
    std::vector<std::int32_t> survivors_;
    SliceResult result_;
};

}  // namespace

SliceResult scan_tiles(const Image& image, const Slice& slice, const TilePlan& plan, const PlacedCascade& packed,
                       const TileRoutines& routines, TileScratch& scratch) {
    return TiledScan(image, slice, plan, packed, routines, scratch).run();
}

}  // namespace sketchwarp::vision
