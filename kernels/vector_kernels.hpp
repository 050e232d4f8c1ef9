// The kernels with a reference in each lane, for references in either form. The instruction set is not `scalar`.
#pragma once

#include <memory>

#include "core/references.hpp"

namespace sketchwarp {

using PrepareInLanes = std::unique_ptr<KernelIndex> (*)(const References&, const KernelOptions&);

std::unique_ptr<KernelIndex> prepare_simd(const References& references, const KernelOptions& options);
std::unique_ptr<KernelIndex> prepare_simd_pruned(const References& references, const KernelOptions& options);

/// The `best_tile` of an index that puts queries in lanes too.
inline constexpr std::size_t large_tile = 512;

/// For `Kernel::prepare`: without vectors, the other kernel stands in.
template <PrepareInLanes prepare, const Kernel& (*scalar_kernel)()>
std::unique_ptr<KernelIndex> vector_or_scalar(const Dataset& references, const KernelOptions& options) {
    return options.isa == Isa::scalar ? scalar_kernel().prepare(references, options) : prepare(references, options);
}

}  // namespace sketchwarp
