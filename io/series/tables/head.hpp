// Which lines of a table of series are its title, its header and its data.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "io/series/collector.hpp"
#include "io/table_reader.hpp"

namespace sketchwarp {

struct HeadRow {
    std::size_t line = 0;
    /// Without the empty cells at its end, which `padding` counts.
    std::vector<std::string> cells{};
    std::size_t padding = 0;
    std::size_t numbers = 0;
    bool is_comment = false;
    bool has_quotes = false;
};

struct TableHead {
    /// Empty if there is none.
    std::vector<std::string> header;
    /// The first rows of data; at least one.
    std::vector<HeadRow> data;
};

/// Whether the current row starts with # and holds no data.
bool is_comment_row(TableReader& reader);

/// Looks ahead, and leaves the lines unread. Notes the rows that are neither data, header nor comment.
TableHead read_table_head(LineReader& lines, TableReader::Dialect dialect, const Collector& collector);

}  // namespace sketchwarp
