// A table that is already in memory, column by column, as a data frame is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "io/series/collector.hpp"

namespace sketchwarp {

/// It has either `reals` or `integers`, one a row.
struct FrameColumn {
    std::string name;
    /// NaN where a value is missing.
    std::span<const double> reals{};
    std::span<const std::int64_t> integers{};
    /// If there are any, the integers are positions in them.
    std::vector<std::string> texts{};
    /// Whether the reals are seconds since 1970.
    bool holds_dates = false;
};

struct Frame {
    /// For messages, in which a row's position stands for a line.
    std::string name;
    std::size_t rows = 0;
    std::vector<FrameColumn> columns{};
    /// How many of the first columns are the levels of its index.
    std::size_t index_levels = 0;
    /// Whether it stands in for an array, so that x, y and z are columns like any other.
    bool is_like_array = false;
};

void read_frame(const Frame& frame, Collector& collector);

}  // namespace sketchwarp
