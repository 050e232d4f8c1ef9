// How a table of series is laid out, as told by its first rows.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/series/collector.hpp"
#include "io/table_reader.hpp"

namespace sketchwarp {

struct TableLayout {
    /// The rows before this line are the title and the header.
    std::size_t first_line = 0;
    /// The number of columns that the header has; 0 without one.
    std::size_t header_width = 0;
    /// Otherwise each row is a series.
    bool row_is_point = false;
    bool is_sketch = false;
    std::optional<std::size_t> label{};
    /// Without a header rows may differ in length, so a label that comes last is counted from the end.
    std::optional<std::size_t> label_from_end{};
    std::optional<std::size_t> id{};
    std::optional<std::size_t> time{};
    std::optional<std::size_t> stroke{};
    /// The row numbers that pandas and R put first.
    std::optional<std::size_t> row_number{};
    /// Where a row is a point, its coordinates.
    std::vector<std::size_t> coordinates{};

    bool holds_value(std::size_t column) const {
        return column != label && column != id && column != time && column != stroke && column != row_number;
    }
};

/// Looks ahead, and leaves the lines unread. Throws Error rather than guess where the labels are.
TableLayout find_table_layout(LineReader& lines, TableReader::Dialect dialect, const Collector& collector);

/// Whether the cell is empty or says that a value is missing, as NA and ? do.
bool is_missing_value(std::string_view cell);

/// Whether a column or an attribute of this name holds labels.
bool is_label_name(std::string_view name);

/// Whether the current row starts with # and holds no data.
bool is_comment_row(TableReader& table);

}  // namespace sketchwarp
