// Tells the title, the header and the data of a table of series apart.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "io/series/collector.hpp"
#include "io/table_reader.hpp"

namespace sketchwarp {

struct HeadRow {
    std::size_t line = 0;
    /// At least one.
    std::vector<std::string> cells{};
    /// The empty cells that were dropped from its end.
    std::size_t trailing = 0;
};

struct TableHead {
    /// Empty if there is none.
    std::vector<std::string> header;
    /// The first rows of data; at least one.
    std::vector<HeadRow> data;
};

/// Looks ahead, and leaves the lines unread. Notes the rows that are neither data, header nor comment.
TableHead read_table_head(LineReader& lines, TableReader::Dialect dialect, const Collector& collector);

}  // namespace sketchwarp
