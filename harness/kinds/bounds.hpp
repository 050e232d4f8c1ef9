#pragma once

#include "harness/foreign.hpp"

namespace sketchwarp::harness {

/// The kind `bounds`, whose key `bound` also takes those of these kernels that are plug-ins with a lower bound.
Kind bounds_kind_with(const ForeignKernels& foreign);

}  // namespace sketchwarp::harness
