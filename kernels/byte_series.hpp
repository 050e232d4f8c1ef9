#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "sketchwarp/kernel.hpp"

namespace sketchwarp {

/// A view of series of small integers, a byte each: a value is `origin` plus its byte. Simplified drawings and
/// quantised features are such.
struct ByteSeries {
    /// Each point's coordinates lie side by side. There may be unused bytes between the series.
    std::span<const std::uint8_t> bytes;
    /// Of each series, in points. Every series has a point, and lies within the bytes.
    std::span<const std::uint32_t> starts;
    std::span<const std::uint32_t> lengths;
    std::size_t dimensions = 1;
    /// An integer of at most 32 bits.
    double origin = 0;
};

/// The references that one call of `prepare_bytes` is best given: few enough to stay in cache.
inline constexpr std::size_t best_chunk_size = 10240;

/// What `auto` would prepare for these references, which must outlive it, made in a few nanoseconds for each. Null if
/// the distance needs them as a Dataset.
std::unique_ptr<KernelIndex> prepare_bytes(const ByteSeries& references, const KernelOptions& options);

}  // namespace sketchwarp
