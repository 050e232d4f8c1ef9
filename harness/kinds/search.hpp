#pragma once

#include <vector>

#include "harness/foreign.hpp"

namespace sketchwarp::harness {

/// The kind `search`, whose key `kernel` takes these kernels as well as the built-in ones. The first are
/// held to the bits of `naive`, and must outlive it.
Kind search_kind_with(const std::vector<const Kernel*>& own_kernels, const ForeignKernels& foreign = {});

/// Records where a search's candidates ended, and the work of its queues.
void record_stages(const Work& work, Measurement& measurement);

}  // namespace sketchwarp::harness
