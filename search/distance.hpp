#pragma once

#include "sketchwarp/dtw.hpp"
#include "sketchwarp/kernel.hpp"

namespace sketchwarp {

/// The undivided sum of point costs of a valid pair if it is at most the cutoff, which is a sum too; else infinity.
double pair_sum(Series a, Series b, const Kernel& kernel, const KernelOptions& options, double cutoff,
                const Progress& progress = {});

/// Throws the Error that says that no path joins the two.
[[noreturn]] void refuse_pathless(Series a, Series b, const Distance& distance);

}  // namespace sketchwarp
