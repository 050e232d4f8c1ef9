#include "elastic/engines/lanes.hpp"

#include <numeric>

namespace sketchwarp {

std::vector<std::size_t> sorted_by_length(const Dataset& data, std::size_t first, std::size_t last) {
    // A counting sort: the longest length is at most the size of the data.
    std::size_t longest = 0;
    for (std::size_t index = first; index < last; ++index) longest = std::max(longest, data.length(index));
    std::vector<std::size_t> next(longest + 2);
    for (std::size_t index = first; index < last; ++index) ++next[data.length(index) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    std::vector<std::size_t> order(last - first);
    for (std::size_t index = first; index < last; ++index) order[next[data.length(index)]++] = index;
    return order;
}

Reach reach_of(const Window& window, std::size_t m, std::span<const std::uint32_t> lengths) {
    if (window == Window()) return {m, unreachable<std::uint32_t>};
    Reach reach;
    for (std::uint32_t previous = 0; const std::uint32_t length : lengths) {
        if (length == previous) continue;
        const Band band = Band::of(window, m, length);
        reach = {std::max(reach.below, band.below), std::max(reach.above, band.above)};
        previous = length;
    }
    return reach;
}

void DoubleLanes::load(std::span<const std::size_t> indices) {
    lengths_.clear();
    for (const std::size_t index : indices) lengths_.push_back(references_.length(index));
    block_ = make_block<double>(nullptr, lengths_);

    const std::size_t stride = lanes();
    const std::size_t vectors = block_.longest * references_.dimensions();
    double* const values = values_.reserve(vectors * stride);
    block_.values = values;
    // Infinite padding is dead at once, so it keeps no column alive.
    const std::size_t full = indices.size() == stride ? block_.shortest * references_.dimensions() : 0;
    std::fill(values + full * stride, values + vectors * stride, infinity);
    for (std::size_t lane = 0; lane < indices.size(); ++lane) {
        const std::span<const double> source = references_[indices[lane]].values;
        for (std::size_t at = 0; at < source.size(); ++at) values[at * stride + lane] = source[at];
    }
}

}  // namespace sketchwarp
