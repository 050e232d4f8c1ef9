#pragma once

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

struct Score {
    std::string name;
    Value value;
};

using Scores = std::vector<Score>;

}  // namespace sketchwarp
