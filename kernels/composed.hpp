// What a distance asks for beyond one pass of a rule over the series as they are: weights, independent channels, the
// soft divergence and lead points. Each is done here, once, around whichever kernel computes the rest.
#pragma once

#include <memory>
#include <vector>

#include "sketchwarp/kernel.hpp"

namespace sketchwarp {

/// Throws UsageError, and names the kernels that can, if this one cannot compute the distance.
void require_able(const Kernel& kernel, const Distance& distance);

/// The kernel's index for the whole distance. Throws UsageError if it cannot compute it, or if the weights are not one
/// for each channel.
std::unique_ptr<KernelIndex> prepare_index(const Kernel& kernel, const Dataset& references,
                                           const KernelOptions& options);

/// Series as the engines want them: scaled by the weights, and for a rule with gaps behind a lead point.
class Rewriting {
public:
    /// Any of the series will do as `sample`. Throws UsageError unless there are no weights or one for each channel.
    Rewriting(const KernelOptions& options, Series sample, bool leads);

    bool changes_nothing() const { return scales_.empty() && lead_.empty(); }
    bool leads() const { return !lead_.empty(); }
    /// For the rewritten series.
    const KernelOptions& options() const { return options_; }

    /// A view of `storage`, or of the series itself if nothing changes.
    Series apply(Series series, std::vector<double>& storage) const;

private:
    KernelOptions options_;
    /// Each coordinate's distance from the centre is multiplied by its scale.
    std::vector<double> scales_;
    double centre_ = 0;
    std::vector<double> lead_;
};

}  // namespace sketchwarp
