// What search, distance and matrix do with their arguments before any kernel sees them.
#pragma once

#include "sketchwarp/kernel.hpp"

namespace sketchwarp {

/// Throws UsageError for an instruction set that this CPU lacks.
KernelOptions resolve(const Options& options, Cost default_cost);

/// Throws Error if they differ.
void require_same_dimensions(std::size_t first, std::size_t second);

}  // namespace sketchwarp
