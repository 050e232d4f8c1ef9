// Which points of two runs differ by more than their noise.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sketchwarp/read.hpp"

namespace sketchwarp::results {

struct Change {
    std::string experiment;
    std::string sweep;
    std::string point;
    std::string measure;
    /// Medians over the repetitions.
    double before;
    double after;
    /// "same", "slower", "faster", "more", "less" or "too few repetitions".
    std::string_view verdict;
};

/// An entry for each measure of each point that both folders have. A time has changed if every repetition of one run
/// is slower than every one of the other and their medians differ by more than the `threshold`, a share such as 0.1.
/// A time under 1% of the point's `seconds` in both runs never counts.
/// Throws Error if they have no point in common.
std::vector<Change> compare_runs(const std::filesystem::path& before, const std::filesystem::path& after,
                                 double threshold, const Notes& notes);

}  // namespace sketchwarp::results
