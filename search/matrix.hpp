#pragma once

#include <vector>

#include "sketchwarp/dtw.hpp"

namespace sketchwarp {

/// The rows that `distance_matrix` gives for one data set, in one block that is never copied.
std::vector<double> whole_matrix(const Dataset& data, const Options& options, const Progress& progress);

}  // namespace sketchwarp
