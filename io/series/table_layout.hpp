// Which column of a table of series holds what.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "io/series/collector.hpp"
#include "io/table_reader.hpp"

namespace sketchwarp {

struct TableLayout {
    /// The rows before this line are the title and the header.
    std::size_t first_line = 0;
    /// The most columns that a row may fill. Series in rows without a header have no such bound.
    std::optional<std::size_t> width{};
    /// Given a width, the columns of values, in order. Without one, every cell but the label is a value.
    std::vector<std::size_t> values{};
    /// Otherwise each row is a series.
    bool row_is_point = false;
    bool is_sketch = false;
    std::optional<std::size_t> label{};
    /// Without a width, a label that comes last has so many empty cells after it.
    std::optional<std::size_t> label_from_end{};
    std::optional<std::size_t> id{};
    std::optional<std::size_t> time{};
    std::optional<std::size_t> stroke{};
};

/// Looks ahead, and leaves the lines unread. Throws Error rather than guess where the labels are.
TableLayout find_table_layout(LineReader& lines, TableReader::Dialect dialect, Collector& collector);

}  // namespace sketchwarp
