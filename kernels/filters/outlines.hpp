#pragma once

#include <vector>

#include "kernels/filters/chunk.hpp"

namespace sketchwarp {

/// A few means along each reference of a chunk, by which the references are put in a likely order of distance under any
/// measure. The order decides only the time: near references first make a tight cutoff, and lanes that hold references
/// of about one distance die together.
class Outlines {
public:
    Outlines(const Chunk& chunk, std::size_t dimensions);

    /// Sets the candidates to every `share.count`-th reference, the likeliest first.
    void order(std::span<const std::uint16_t> query_codes, Share share, std::vector<Candidate>& candidates) const;

    std::size_t bytes() const { return bytes_of(means_); }

private:
    static constexpr std::size_t parts = 32;

    void outline(const std::uint16_t* codes, std::size_t length, std::uint8_t* means) const;

    std::size_t dimensions_;
    std::vector<std::uint8_t> means_;
};

}  // namespace sketchwarp
