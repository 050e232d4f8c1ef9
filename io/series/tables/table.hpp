// A table of series, from text or from a data frame. The rules that read it do not know which.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/fail.hpp"
#include "io/series/collector.hpp"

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
class Table {
public:
    virtual ~Table() = default;

    virtual bool next() = 0;
    /// Of the current row: its line in the file, or its position in the frame.
    virtual std::size_t line() const = 0;
    virtual std::size_t width() = 0;
    /// Empty past the end of the row. Valid until the next call.
    virtual std::string_view text(std::size_t column) = 0;
    /// The text, but a number has a point before its decimals.
    virtual std::string_view label(std::size_t column) { return text(column); }
    /// The text, unless the column's dates are held as numbers.
    virtual std::string_view time_text(std::size_t column) { return text(column); }
    /// NaN for a missing value, and nothing for text.
    virtual std::optional<double> number(std::size_t column) = 0;
    /// A quicker way through a row of numbers with its label, if any, at one end. If it declines, go cell by cell.
    virtual bool read_plain_row(LabelColumn /*label*/, Record& /*record*/) { return false; }
    /// Whether the file stopped within the current row.
    virtual bool lacks_line_end() const { return false; }

    /// The column's name in quotes, or else its number.
    std::string title(std::size_t column) const;
    /// Throws Error if the current row has more cells than there are columns, as when a cell was split in two.
    void require_no_extra_cells();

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
    bool is_frame = false;
    std::size_t index_levels = 0;
};

/// Hands the table's series to the collector. docs/tables.md states the rules.
void read_series(Table& table, Collector& collector);

}  // namespace sketchwarp
