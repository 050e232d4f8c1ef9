#pragma once

#include <vector>

#include "harness/kind.hpp"
#include "sketchwarp/kernel.hpp"

namespace sketchwarp::harness {

/// The kind `search`, whose key `kernel` takes these kernels as well as the built-in ones. They must outlive it.
Kind search_kind_with(const std::vector<const Kernel*>& own_kernels);

}  // namespace sketchwarp::harness
