#pragma once

#include <memory>

#include "kernels/filters/codebook.hpp"
#include "sketchwarp/kernel.hpp"

namespace sketchwarp {

/// The pruned search for the distances that boxes do not bound. The references meet the code filter in a likely order,
/// and its survivors the exact rule. The codebook is usable, and the instruction set is not `scalar`.
std::unique_ptr<KernelIndex> prepare_ordered(const References& references, const KernelOptions& options,
                                             Codebook codebook);

}  // namespace sketchwarp
