#include "kernels/filters/integer_blocks.hpp"

#include <cstring>

namespace sketchwarp {
namespace {

std::vector<std::uint32_t> lengths_in_order(const References& references, std::span<const std::size_t> order) {
    std::vector<std::uint32_t> lengths(order.size());
    std::ranges::transform(order, lengths.begin(), [&](std::size_t index) { return references.length(index); });
    return lengths;
}

std::size_t groups_for(const Codebook& codebook, std::size_t dimensions) {
    const bool pays = codebook.holds_bytes() && dimensions >= 4 && dimensions <= 256;
    return pays ? (dimensions + bytes_per_group - 1) / bytes_per_group : 0;
}

}  // namespace

IntegerBlocks::IntegerBlocks(const References& references, std::span<const std::size_t> order, Codebook codebook,
                             const KernelOptions& options)
    : options_(options),
      codebook_(std::move(codebook)),
      dimensions_(references.dimensions()),
      groups_(groups_for(codebook_, dimensions_)),
      blocks_(lengths_in_order(references, order), lanes_of<Lane>(options.isa), channels()) {
    const std::size_t lanes = lanes_of<Lane>(options.isa);
    std::vector<Lane> codes(references.length(order.back()) * dimensions_);
    std::vector<std::uint8_t> narrowed(codes.size());
    for (std::size_t position = 0; position < order.size(); ++position) {
        const std::size_t index = order[position];
        const std::size_t count = references.length(index) * dimensions_;
        const std::size_t lane = position % lanes;
        Lane* const block = blocks_.values(position / lanes);
        if (const Block<Lane>& shape = blocks_[position / lanes]; lane == 0) {
            const std::size_t full_columns = shape.used_lanes == lanes ? shape.shortest : 0;
            std::fill(block + full_columns * channels() * lanes, block + shape.longest * channels() * lanes, 0);
        }

        const std::uint8_t* bytes = narrowed.data();
        if (const ByteSeries* const stored = references.bytes()) {
            bytes = &stored->bytes[stored->starts[index] * dimensions_];
            if (groups_ == 0) codebook_.encode({bytes, count}, codes.data());
        } else {
            if (!codebook_.encode((*references.dataset())[index].values, codes.data())) misfits_.push_back(position);
            if (groups_ > 0)
                std::transform(&codes[0], &codes[0] + count, &narrowed[0], [](Lane code) { return code >> 8; });
        }
        if (groups_ > 0) {
            write_groups(bytes, references.length(index), lanes * bytes_per_group,
                         block + group_place(lane, lanes) * bytes_per_group / sizeof(Lane));
        } else {
            const unsigned shift = codebook_.integer_shift();
            for (std::size_t at = 0; at < count; ++at) block[at * lanes + lane] = codes[at] >> shift;
        }
    }
}

void IntegerBlocks::write_groups(const std::uint8_t* bytes, std::size_t length, std::size_t stride,
                                 void* groups) const {
    auto* group = static_cast<std::uint8_t*>(groups);
    const std::size_t whole = dimensions_ / bytes_per_group;
    const std::size_t rest = dimensions_ % bytes_per_group;
    for (std::size_t point = 0; point < length; ++point) {
        for (std::size_t g = 0; g < whole; ++g, bytes += bytes_per_group, group += stride)
            std::memcpy(group, bytes, bytes_per_group);
        if (rest == 0) continue;
        for (std::size_t at = 0; at < bytes_per_group; ++at) group[at] = at < rest ? *bytes++ : 0;
        group += stride;
    }
}

std::vector<Word<IntegerBlocks::Lane>> IntegerBlocks::encode(Series query) const {
    std::vector<Lane> offsets(query.values.size());
    if (!codebook_.encode_offsets(query, offsets.data())) return {};
    if (groups_ == 0) {
        std::vector<Word<Lane>> words(offsets.size());
        std::ranges::transform(offsets, words.begin(), to_word<Lane>);
        return words;
    }
    if (std::ranges::max(offsets) > unreachable<std::uint8_t>) return {};
    const std::vector<std::uint8_t> bytes(offsets.begin(), offsets.end());
    std::vector<Word<Lane>> words(query.length() * groups_ * bytes_per_group / sizeof(Word<Lane>));
    write_groups(bytes.data(), query.length(), bytes_per_group, words.data());
    return words;
}

LaneSweeper<IntegerBlocks::Lane> IntegerBlocks::make_sweeper() const {
    const FilterRoutines& routines = *routines_for<FilterRoutines>(options_.isa);
    LaneSweeper<Lane> sweeper(groups_ > 0 ? routines.sweep_bytes : routines.sweep_codes, options_, dimensions_);
    if (groups_ > 0) sweeper.recurrence().dimensions = groups_;
    return sweeper;
}

}  // namespace sketchwarp
