#pragma once

#include <memory>

#include "core/references.hpp"
#include "sketchwarp/kernel.hpp"

namespace sketchwarp {

/// The references that one call of `prepare_bytes` is best given: few enough to stay in cache.
inline constexpr std::size_t best_chunk_size = 10240;

/// What `auto` would prepare for these references, which must outlive it, made in a few nanoseconds for each. Null if
/// the distance needs them as a Dataset.
std::unique_ptr<KernelIndex> prepare_bytes(const ByteSeries& references, const KernelOptions& options);

}  // namespace sketchwarp
