// CSV as people save it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/text.hpp"
#include "io/line_reader.hpp"

namespace sketchwarp {

/// As `parse_double`, with a point or a comma before the decimals.
std::optional<double> parse_decimal(std::string_view text);

/// A label that is a number gets a point for its decimal comma.
std::string with_decimal_point(std::string_view label);

/// A cell as its reader wants it. It is text if `text` is not empty, and else a number, or NaN for an empty cell.
struct TableCell {
    enum class Wanted : std::uint8_t { as_number, as_text, as_time };

    Wanted wanted = Wanted::as_number;
    double number = 0;
    std::string_view text{};
};

/// A name in lower case and without ASCII spaces or punctuation, so that "Class label" matches "class_label".
std::string name_key(std::string_view name);

/// Streams the rows of a table whose cells are parted by commas, semicolons, tabs or runs of spaces.
///
///     TableReader table(path);
///     if (!table.find_header({"score"})) ...
///     const std::size_t score = table.require_column({"score"});
///     while (table.next()) use(table.number(score));
class TableReader {
public:
    using Names = std::initializer_list<std::string_view>;

    struct Dialect {
        /// A space stands for any run of spaces and tabs.
        char separator = ',';
        std::string_view comment_marks{};
    };

    /// Opens an InputFile, and tells the separator from its first lines.
    explicit TableReader(const std::filesystem::path& path);
    /// The lines must outlive the reader.
    explicit TableReader(LineReader& lines);
    TableReader(LineReader& lines, Dialect dialect) : lines_(lines), dialect_(dialect) {}

    /// Moves to the next row that is not empty. At the end it calls `finish` and returns false.
    bool next();
    /// By the last `next`, as empty or as comments.
    std::size_t rows_passed_over() const { return rows_passed_over_; }
    /// Throws Error if the numbers read were ambiguous, as 1,234 is when no other shows that the comma marks decimals,
    /// and as 1.234 is beside 0,5.
    void finish() const;

    /// The row's cells: unquoted, trimmed and without the guard against formulas. Valid until `next`.
    std::span<const std::string_view> cells();
    /// Text that starts as the first cell does, and costs no splitting of the row.
    std::string_view start_of_row() const { return cells_.empty() ? trim(row_) : cells_[0]; }
    bool has_quotes() const { return row_.empty(); }
    /// Empty if the row stops before that column.
    std::string_view text(std::size_t column);
    /// Throws an Error that names the line and the column if the cell is empty.
    std::string_view filled_text(std::size_t column);
    /// Throws an Error that names the line and the column unless the cell is a finite number.
    double number(std::size_t column);
    /// The value, if the cell is a number with a decimal point or comma, an infinity or a NaN.
    std::optional<double> parse_number(std::string_view cell);

    /// Splits the row and parses its numbers in one pass. Adds cells for a longer row, and empties those past a shorter
    /// one. Returns its width.
    std::size_t read_cells(std::vector<TableCell>& cells);
    /// The fast way through a row that holds only plain numbers, after a first cell of any text if `first` is given.
    /// For any other row it returns false, and `cells` will tell more.
    bool plain_numbers(std::vector<double>& numbers, std::string_view* first = nullptr);
    /// The last cell of such a row, as it is written.
    std::string_view last_text() const;
    /// The fast way through the next rows, while each is a plain number for each column and is in memory. Returns how
    /// many it took, which are successive lines. There is then no current row.
    std::size_t plain_rows(std::span<std::vector<double>* const> columns, std::size_t most_rows);

    /// Moves past any title to the first row with one of these names, which becomes the header; false if there is none.
    /// Here and below, names match by their `name_key`.
    bool find_header(Names any_of);
    /// Makes the current row the header.
    void take_header();
    const std::vector<std::string>& header() const { return header_; }
    /// The column of the earliest of these names that the header has. Throws Error if it has that name twice.
    std::optional<std::size_t> column(Names names) const;
    /// Throws Error if there is none.
    std::size_t require_column(Names names) const;
    /// Throws Error if the row is longer than the header, as when a cell was split in two.
    void require_no_extra_cells();

    const Dialect& dialect() const { return dialect_; }
    const std::string& name() const { return lines_.name(); }
    std::size_t line() const { return lines_.number(); }

    /// Throws an Error that names the file and the current line.
    template <class... Arguments>
    [[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
        lines_.fail(format, std::forward<Arguments>(arguments)...);
    }

private:
    std::string column_title(std::size_t column) const;
    void set_cell(TableCell& cell, std::string_view text);
    bool is_separator(char letter) const {
        return letter == dialect_.separator || (letter == '\t' && dialect_.separator == ' ');
    }
    /// The decimal mark of numbers that need no closer look. Until one is seen, it is a digit, which marks nothing.
    char plain_mark() const;
    void split_plain();
    void split_quoted();

    std::unique_ptr<InputFile> own_file_;
    std::unique_ptr<LineReader> own_lines_;
    LineReader& lines_;
    Dialect dialect_;
    std::vector<std::string> header_;

    std::size_t rows_passed_over_ = 0;
    std::string_view row_;
    /// Empty until the row is split.
    std::vector<std::string_view> cells_;
    std::string unquoted_;

    /// What the numbers so far show of a point or a comma within them.
    struct Mark {
        bool was_seen() const { return is_decimal || !ambiguity.empty(); }

        char letter;
        /// Whether it stood where it cannot group thousands.
        bool is_decimal = false;
        /// The error for the first number in which it may.
        std::string ambiguity{};
    };
    Mark usual_{dialect_.separator == ';' ? ',' : '.'};
    Mark unusual_{dialect_.separator == ';' ? '.' : ','};
};

}  // namespace sketchwarp
