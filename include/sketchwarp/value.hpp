#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace sketchwarp {

/// What a measure gives: a number, which may be infinite, or nothing where it is undefined, as 0/0 is. Never NaN.
using Value = std::optional<double>;

/// Undefined if the denominator is 0.
inline Value ratio(double numerator, double denominator) {
    return denominator == 0 ? Value() : numerator / denominator;
}

/// Which way a measure improves.
enum class Better { lower, higher, neither };

struct Score {
    std::string name;
    Value value;
    /// For a mean, how many undefined values it left out.
    std::size_t left_out = 0;
};

using Scores = std::vector<Score>;

}  // namespace sketchwarp
