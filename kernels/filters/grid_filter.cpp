#include "kernels/filters/grid_filter.hpp"

#include <bit>
#include <numeric>

#include "core/fresh_pages.hpp"
#include "elastic/engines/lanes.hpp"

namespace sketchwarp {

namespace {

Sketches sketches_of(const Chunk& chunk, std::size_t first, std::size_t count) {
    Sketches sketches{.codes{}, .lengths = &chunk.lengths()[first], .count = count};
    for (std::size_t s = 0; s < count; ++s) sketches.codes[s] = chunk.codes(first + s);
    return sketches;
}

std::size_t longest_of(const Sketches& sketches) { return sketches.lengths[sketches.count - 1]; }

}  // namespace

/// Boxes are tight around small steps, which squares are too coarse for. Simplified drawings take steps of 30 to 50.
bool GridFilter::suits(const Chunk& references, std::size_t dimensions, const KernelOptions& options) {
    constexpr std::size_t least_mean_step = 26;
    constexpr std::size_t shortest_median = 8;
    constexpr std::size_t sample = 32;
    if (dimensions != 2 || options.cost != Cost::mean_abs || options.window != Window()) return false;
    std::size_t steps = 0;
    std::size_t way = 0;
    for (std::size_t i = 0; i < sample; ++i) {
        const std::size_t position = (2 * i + 1) * references.size() / (2 * sample);
        const std::uint16_t* const codes = references.codes(position);
        const std::size_t length = references.lengths()[position];
        for (std::size_t at = 2; at < 2 * length; ++at) way += std::abs(codes[at] - codes[at - 2]);
        steps += length - 1;
    }
    return references.lengths()[references.size() / 2] >= shortest_median && way / 256 >= least_mean_step * steps;
}

GridFilter::GridFilter(const Codebook& codebook, Isa isa)
    : routines_(*routines_for<GridRoutines>(isa)),
      layouts_(*routines_for<FilterRoutines>(isa)),
      lanes_(lanes_of<std::uint8_t>(isa)),
      scale_(Cost::mean_abs, 2, codebook.scale() / 256, 0, 0),
      holds_bytes_(codebook.holds_bytes()) {}

Grids GridFilter::make_grids(const Sketches& sketches) {
    // More parts cost more than the few more references that they drop.
    constexpr std::size_t points_per_step = 9;
    const std::size_t longest = longest_of(sketches);
    const std::size_t steps = (longest + points_per_step / 2) / points_per_step;
    const Grids grids{std::clamp(steps * parts_step, parts_step, most_parts),
                      costs_.reserve(squares_per_side * squares_per_side * most_parts * lanes_),
                      ends_.reserve(4 * lanes_)};
    routines_.fill(grids, sketches, scratch_.reserve((4 * longest + 8) * lanes_ / 2));
    return grids;
}

void GridFilter::match(const Grids& grids, const Sketches& sketches, std::uint16_t* bounds, std::size_t stride,
                       Work& work) const {
    routines_.match(grids, sketches, slack_, bounds, stride);
    work.cells +=
        std::accumulate(sketches.lengths, sketches.lengths + sketches.count, std::size_t{0}) * grids.parts * lanes_;
}

void GridFilter::turn_square(std::size_t queries, std::uint16_t* bounds) {
    const std::size_t half = lanes_ / 2;
    std::uint16_t* const turned = square_.data() + lanes_ * lanes_;
    for (std::size_t first = 0; first < lanes_; first += half) {
        std::array<const std::uint16_t*, max_vector_bytes / 2> rows{};
        for (std::size_t r = 0; r < half; ++r) rows[r] = square_.data() + (first + r) * lanes_;
        layouts_.gather(rows.data(), queries, {}, turned);
        for (std::size_t q = 0; q < queries; ++q) std::copy_n(turned + q * half, half, bounds + q * row_ + first);
    }
}

void GridFilter::bound(const Chunk& queries, std::size_t first, std::size_t count, const Chunk& references,
                       std::span<const std::size_t> blocks, Work& work) {
    references_ = &references;
    blocks_ = blocks;
    row_ = blocks.size() * lanes_;
    // Unless both are exact, two coordinates may each be up to 1 closer than their bytes.
    slack_ = holds_bytes_ && queries.is_exact() && references.is_exact() ? 0 : 2;
    if (count * row_ > bounds_.size())
        expect_writes(bounds_.reserve(count * row_), count * row_ * sizeof(std::uint16_t));
    std::uint16_t* const bounds = bounds_.data();
    std::fill_n(square_.reserve(2 * lanes_ * lanes_), lanes_ * lanes_, 0);

    std::vector<Sketches> groups;
    for (std::size_t q = 0; q < count; q += lanes_)
        groups.push_back(sketches_of(queries, first + q, std::min(lanes_, count - q)));
    const auto size_of = [&](std::size_t b) { return std::min(lanes_, references.size() - blocks[b] * lanes_); };
    const auto block = [&](std::size_t b) { return sketches_of(references, blocks[b] * lanes_, size_of(b)); };
    const auto corner = [&](std::size_t g, std::size_t b) { return bounds + (g * row_ + b) * lanes_; };
    // For each group of queries, how many of the blocks are shorter, and so are the ones to have grids.
    std::vector<std::size_t> shorter(groups.size());
    for (std::size_t g = 0, b = 0; g < groups.size(); shorter[g++] = b) {
        while (b < blocks.size() && references.lengths()[blocks[b] * lanes_ + size_of(b) - 1] < longest_of(groups[g]))
            ++b;
    }

    for (std::size_t b = 0; b < shorter.back(); ++b) {
        const Grids grids = make_grids(block(b));
        for (std::size_t g = 0; g < groups.size(); ++g) {
            if (b < shorter[g]) match(grids, groups[g], corner(g, b), row_, work);
        }
    }
    for (std::size_t g = 0; g < groups.size() && shorter[g] < blocks.size(); ++g) {
        const Grids grids = make_grids(groups[g]);
        for (std::size_t b = shorter[g]; b < blocks.size(); ++b) {
            match(grids, block(b), square_.data(), lanes_, work);
            turn_square(groups[g].count, corner(g, b));
        }
    }

    const std::size_t idle = lanes_ - size_of(blocks.size() - 1);
    for (std::size_t q = 1; q <= count; ++q) std::fill_n(bounds + q * row_ - idle, idle, unreachable<std::uint16_t>);
}

std::uint16_t GridFilter::level_with(std::size_t query, std::size_t count, std::uint16_t highest) const {
    // A sample is enough, if it is expected to hold a few dozen of them.
    const std::size_t step = std::clamp<std::size_t>(count / 24, 1, 1 + row_ / 1024);
    unsigned low = 0;
    unsigned high = highest;
    for (unsigned level = high; low + high / 32 < high; level = (low + high) / 2) {
        if (routines_.count(bounds_.data() + query * row_, row_, step, level) * step < count)
            low = level + 1;
        else
            high = level;
    }
    return high;
}

void GridFilter::select(std::size_t query, std::uint16_t low, std::uint16_t high, std::vector<Candidate>& candidates) {
    const std::uint16_t* const bounds = bounds_.data() + query * row_;
    std::uint32_t* const places = places_.reserve(row_ + places_at_once);
    candidates.resize(routines_.select(bounds, row_, low, high, places));
    const int lane_bits = std::countr_zero(lanes_);
    std::ranges::transform(places, places + candidates.size(), candidates.begin(), [&](std::uint32_t place) {
        const std::size_t position = (blocks_[place >> lane_bits] << lane_bits) + (place & (lanes_ - 1));
        return Candidate{scale_.least_distance(bounds[place]), static_cast<std::uint32_t>(position)};
    });
    while (!candidates.empty() && candidates.back().position >= references_->size()) candidates.pop_back();
}

}  // namespace sketchwarp
