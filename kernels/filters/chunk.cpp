#include "kernels/filters/chunk.hpp"

#include "elastic/engines/lanes.hpp"

namespace sketchwarp {

Chunk::Chunk(const Dataset& references, std::size_t first, std::size_t last, const Codebook& codebook)
    : indices_(sorted_by_length(references, first, last)), lengths_(size()), starts_(size()) {
    const std::span values(references[first].point(0), references[last - 1].point(references.length(last - 1)));
    for (std::size_t position = 0; position < size(); ++position) {
        lengths_[position] = references.length(indices_[position]);
        starts_[position] = references[indices_[position]].values.data() - values.data();
    }
    const std::size_t spare = lengths_.back() * references.dimensions() + 8;
    codebook.encode_references(values, codes_.reserve(values.size() + spare));
    std::fill_n(codes_.data() + values.size(), spare, 0);
}

}  // namespace sketchwarp
