#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "elastic/engines/memory.hpp"
#include "kernels/filters/codebook.hpp"
#include "simd/aligned_buffer.hpp"

namespace sketchwarp {

/// Consecutive series, few enough to stay in cache, sorted by length and encoded. A position is a place in that order.
class Chunk {
public:
    Chunk(const References& series, std::size_t first, std::size_t last, const Codebook& codebook);

    std::size_t size() const { return indices_.size(); }
    /// The series' index in the input.
    std::size_t index(std::size_t position) const { return indices_[position]; }
    std::span<const std::uint32_t> lengths() const { return lengths_; }
    /// Reading on past the series is safe, for as far as the longest is long and then 8 codes more.
    const std::uint16_t* codes(std::size_t position) const { return codes_.data() + starts_[position]; }

    /// Whether the codes of all the series, or of one, are exact: see `Codebook::holds_integers`.
    bool is_exact() const { return is_inexact_.empty(); }
    bool is_exact(std::size_t position) const { return is_exact() || !is_inexact_[indices_[position] - first_]; }

    std::size_t bytes() const { return bytes_of(indices_, lengths_, starts_, codes_); }

private:
    /// Makes room for the codes of this many values, which the caller writes.
    std::uint16_t* make_room(std::size_t values, std::size_t dimensions);
    void encode(const ByteSeries& series, const Codebook& codebook);
    void encode(const Dataset& series, const Codebook& codebook);

    std::size_t first_;
    std::vector<std::size_t> indices_;
    std::vector<std::uint32_t> lengths_;
    std::vector<std::size_t> starts_;
    AlignedBuffer<std::uint16_t> codes_;
    /// In the order of the input.
    std::vector<bool> is_inexact_;
};

/// A reference that no filter has dropped yet.
struct Candidate {
    /// At most its distance.
    double bound;
    std::uint32_t position;
};

}  // namespace sketchwarp
