#include "kernels/filters/chunk.hpp"

#include "kernels/lanes.hpp"

namespace sketchwarp {

Chunk::Chunk(const Dataset& references, std::size_t first, std::size_t last, const Codebook& codebook)
    : indices_(sorted_by_length(references, first, last)), lengths_(size()), starts_(size()) {
    std::vector<std::uint32_t> position_of(size());
    std::size_t total = 0;
    for (std::size_t position = 0; position < size(); ++position) {
        position_of[indices_[position] - first] = position;
        lengths_[position] = references.length(indices_[position]);
        starts_[position] = total;
        total += lengths_[position] * references.dimensions();
    }
    // The longest comes last, so only a gather's rounding reads past the end.
    constexpr std::size_t spare = 8;
    std::uint16_t* const codes = codes_.reserve(total + spare);
    std::fill_n(codes + total, spare, 0);
    for (std::size_t index = first; index < last; ++index) {
        codebook.encode(references[index], codes + starts_[position_of[index - first]]);
    }
}

}  // namespace sketchwarp
