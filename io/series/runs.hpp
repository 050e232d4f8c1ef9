// For the formats that write a series one dimension after another: .ts, ARFF and .npy.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "io/line_reader.hpp"
#include "io/series/collector.hpp"

namespace sketchwarp {

/// Sets the record's points from `dimensions` runs of equal length.
void interleave(std::span<const double> runs, std::size_t dimensions, Record& record);

/// Gathers the dimensions of one series from text. Errors name the current line.
class RunGatherer {
public:
    explicit RunGatherer(const LineReader& lines) : lines_(lines) {}

    /// Adds one value to the current dimension: a number, or a mark of a missing one.
    void add_value(std::string_view text);
    /// Adds a whole dimension, whose values are parted by commas.
    void add_list(std::string_view text);
    void end_dimension();

    /// Sets the record's points and line, and starts again. Returns the length.
    std::size_t move_into(Record& record);

private:
    const LineReader& lines_;
    std::vector<double> runs_;
    std::size_t dimensions_ = 0;
    std::size_t length_ = 0;
};

/// Removes and returns what comes before the first separator, or all the text if it has none.
std::string_view take_until(std::string_view& text, std::string_view separator);

/// Removes and returns the first word, and leaves the rest trimmed.
std::string_view take_word(std::string_view& text);

}  // namespace sketchwarp
