#include "kernels/byte_series.hpp"

namespace sketchwarp {

std::unique_ptr<KernelIndex> prepare_bytes(const ByteSeries& /*references*/, const KernelOptions& /*options*/) {
    return nullptr;
}

}  // namespace sketchwarp
