#include "kernels/filters/outlines.hpp"

#include <algorithm>
#include <numeric>

namespace sketchwarp {

Outlines::Outlines(const Chunk& chunk, std::size_t dimensions)
    : dimensions_(dimensions), means_(chunk.size() * parts * dimensions) {
    for (std::size_t position = 0; position < chunk.size(); ++position)
        outline(chunk.codes(position), chunk.lengths()[position], &means_[position * parts * dimensions]);
}

void Outlines::outline(const std::uint16_t* codes, std::size_t length, std::uint8_t* means) const {
    for (std::size_t part = 0; part < parts; ++part) {
        const std::size_t first = part * length / parts;
        const std::size_t last = std::max((part + 1) * length / parts, first + 1);
        for (std::size_t d = 0; d < dimensions_; ++d) {
            std::size_t sum = 0;
            for (std::size_t point = first; point < last; ++point) sum += codes[point * dimensions_ + d];
            *means++ = sum / (last - first) >> 8;
        }
    }
}

void Outlines::order(std::span<const std::uint16_t> query_codes, Share share,
                     std::vector<Candidate>& candidates) const {
    const std::size_t size = parts * dimensions_;
    std::vector<std::uint8_t> own(size);
    outline(query_codes.data(), query_codes.size() / dimensions_, own.data());
    std::vector<std::uint32_t> gaps;
    for (std::size_t position = share.index; position * size < means_.size(); position += share.count) {
        const std::uint8_t* const means = &means_[position * size];
        int gap = 0;
        for (std::size_t at = 0; at < size; ++at) gap += std::abs(own[at] - means[at]);
        gaps.push_back(gap);
    }
    candidates.resize(gaps.size());
    if (gaps.empty()) return;

    // A rough order is enough, so they are only dealt into bins.
    constexpr std::size_t bins = 128;
    const float bins_per_unit = (bins - 1) / static_cast<float>(std::ranges::max(gaps) + 1);
    std::array<std::uint32_t, bins + 1> next{};
    for (std::uint32_t& gap : gaps)
        ++next[(gap = static_cast<std::uint32_t>(static_cast<float>(gap) * bins_per_unit)) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    for (std::size_t i = 0; i < gaps.size(); ++i)
        candidates[next[gaps[i]]++] = {-infinity, static_cast<std::uint32_t>(share.index + i * share.count)};
}

}  // namespace sketchwarp
