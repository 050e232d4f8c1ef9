// A table of series, from text or from a data frame. The rules that read it do not know which.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/fail.hpp"
#include "io/series/collector.hpp"
#include "io/table_reader.hpp"

namespace sketchwarp {

/// Whether the cell is empty or says that a value is missing, as NA and ? do.
bool is_missing_value(std::string_view cell);
bool is_number_cell(std::string_view cell);
bool is_fraction_cell(std::string_view cell);
/// Neither a number nor missing.
bool is_text_cell(std::string_view cell);
/// Whether it heads the row of sums that a spreadsheet may have at its foot.
bool is_total(std::string_view cell);

/// Streams the rows of data, which come after any title and header.
class SeriesTable {
public:
    virtual ~SeriesTable() = default;

    virtual bool next() = 0;
    /// Of the current row: its line in the file, or its position in the frame.
    virtual std::size_t line() const = 0;
    /// Fills a cell for each column, and more if the row is longer; they are valid until `next`. Returns the row's
    /// width. A mark of a missing value, such as NA, becomes an empty cell, unless text is wanted.
    virtual std::size_t read_cells(std::vector<TableCell>& cells) = 0;
    /// A quicker way through a row of numbers with its label, if any, at one end. It may decline.
    virtual bool read_plain_row(LabelColumn /*label*/, Record& /*record*/) { return false; }
    /// A quicker way through the rows after the current one, as `TableReader::plain_rows`. It may take none.
    virtual std::size_t read_plain_rows(std::span<std::vector<double>* const> /*values*/, std::size_t /*most_rows*/) {
        return 0;
    }
    /// Makes `next` pass over rows with nothing in them, as it always does in a file.
    virtual void pass_over_empty_rows() {}
    /// How many rows with nothing in them came between the row before and this one.
    virtual std::size_t empty_rows_above() const { return 0; }
    /// Whether the file stopped within the current row.
    virtual bool lacks_line_end() const { return false; }

    /// Text in one row and a number in the next is a fault of that cell, for the reader to report.
    bool holds_text(std::size_t column) const;
    /// The column's name in quotes, or else its number.
    std::string title(std::size_t column) const;
    /// As `read_cells`, but throws Error if the row has more cells than there are columns, as when one was split in
    /// two.
    std::size_t read_columns(std::vector<TableCell>& cells);

    template <class... Arguments>
    [[noreturn]] void fail_at(std::size_t place, fmt::format_string<Arguments...> format,
                              Arguments&&... arguments) const {
        fail("{}:{}: {}", name, place, fmt::format(format, std::forward<Arguments>(arguments)...));
    }

    std::string name;
    /// Without a header, the columns of the first row are named 1, 2, 3 and so on.
    std::vector<std::string> columns;
    bool has_header = true;
    /// The first row of data and the second, or the first again if there is no second. Each has a cell a column.
    std::vector<std::string> first_row;
    std::vector<std::string> second_row;
    bool has_one_row = false;
    bool is_in_memory = false;
    /// How many of the first columns are the levels of a frame's index.
    std::size_t index_levels = 0;
    /// Whether x and y make it a sketch, and come first among the channels.
    bool may_be_sketch = true;
};

/// Hands the table's series to the collector. docs/tables.md states the rules.
void read_series(SeriesTable& table, Collector& collector);

}  // namespace sketchwarp
