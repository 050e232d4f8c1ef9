#include "elastic/engines/lanes.hpp"

namespace sketchwarp {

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
        const std::span<const double> source = references_.at(indices[lane], storage_).values;
        for (std::size_t at = 0; at < source.size(); ++at) values[at * stride + lane] = source[at];
    }
}

}  // namespace sketchwarp
