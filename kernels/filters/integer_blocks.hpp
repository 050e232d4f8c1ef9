#pragma once

#include <vector>

#include "elastic/engines/lanes.hpp"
#include "kernels/filters/codebook.hpp"

namespace sketchwarp {

/// References that are small integers, laid out for DTW under mean-abs in 16-bit lanes. That is exact unless a sum
/// saturates. From 4 dimensions on, coordinates that fit bytes are kept so, as one instruction then adds up 8 of their
/// differences.
class IntegerBlocks {
public:
    using Lane = std::uint16_t;

    /// The codebook holds integers, and `order` lists the references by length.
    IntegerBlocks(const References& references, std::span<const std::size_t> order, Codebook codebook,
                  const KernelOptions& options);

    const PackedBlocks<Lane>& blocks() const { return blocks_; }
    /// The positions in the order, ascending, of references that the lanes do not hold exactly.
    std::span<const std::size_t> misfits() const { return misfits_; }

    /// The words that a sweep takes for the query. Empty if it does not fit the lanes.
    std::vector<Word<Lane>> encode(Series query) const;
    LaneSweeper<Lane> make_sweeper() const;

    std::size_t bytes() const { return blocks_.bytes() + bytes_of(misfits_); }

private:
    std::size_t channels() const { return groups_ > 0 ? 4 * groups_ : dimensions_; }
    /// Copies a series' offsets, which fit bytes, in groups that are `stride` bytes apart.
    void write_groups(const std::uint8_t* bytes, std::size_t length, std::size_t stride, void* groups) const;

    KernelOptions options_;
    Codebook codebook_;
    std::size_t dimensions_;
    /// Of bytes, in a point. 0 if the coordinates take 16 bits.
    std::size_t groups_;
    PackedBlocks<Lane> blocks_;
    std::vector<std::size_t> misfits_;
};

}  // namespace sketchwarp
