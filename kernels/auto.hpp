// What the kernel name `auto` stands for. A search gets it from the descriptor, as it gets any other kernel.
#pragma once

#include "elastic/pair.hpp"
#include "sketchwarp/kernel.hpp"
#include "sketchwarp/progress.hpp"

namespace sketchwarp {

/// The fastest kernel for all the distances to these columns.
const Kernel& auto_kernel_for_matrix(const Dataset& columns, const KernelOptions& options);

/// One pair's sum by the fastest engine, with no index and nothing of composed.hpp. Above the cutoff it is any value
/// above the cutoff.
double auto_pair_sum(const Pair& pair, const KernelOptions& options, const Progress& progress);

}  // namespace sketchwarp
