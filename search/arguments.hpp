// What search, distance and matrix do with their arguments before any kernel sees them.
#pragma once

#include <cstdint>
#include <vector>

#include "sketchwarp/kernel.hpp"

namespace sketchwarp {

/// For comparing series of these kinds. Throws UsageError for an instruction set that this CPU lacks.
KernelOptions resolve(const Options& options, Dataset::Kind first = Dataset::Kind::series,
                      Dataset::Kind second = Dataset::Kind::series);

/// Throws UsageError for an unknown name.
const Kernel& kernel_of(const Options& options);

/// Throws UsageError unless 1 <= k <= references. `what` is their name in the message.
void require_valid_k(std::size_t k, std::size_t references = SIZE_MAX, std::string_view what = "references");

/// Throws Error if they differ.
void require_same_dimensions(std::size_t first, std::size_t second);

/// Throws Error unless both are whole, finite points of the same dimensions.
void require_valid_pair(Series a, Series b);

}  // namespace sketchwarp
