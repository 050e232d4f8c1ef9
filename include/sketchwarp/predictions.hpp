// What a classifier said of each sample, and the file that holds it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace sketchwarp {

/// A score for each sample; the higher, the likelier that it is of the class.
struct ScoreColumn {
    /// Empty for whichever class is called positive.
    std::string label;
    std::vector<double> scores;
};

struct Predictions {
    /// Distinct, in any order.
    std::vector<std::string> classes{};
    /// For each sample, a position in `classes`.
    std::vector<std::uint32_t> truth{};
    /// The same, or empty if there are only scores.
    std::vector<std::uint32_t> predicted{};
    std::vector<ScoreColumn> columns{};
};

/// Reads a table with a column `true`, and any of `predicted`, `score` and `score_for_<class>`. Throws an Error that
/// names the file, the line and the cause.
Predictions read_predictions(const std::filesystem::path& path);

}  // namespace sketchwarp
