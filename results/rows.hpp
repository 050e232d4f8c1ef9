// Rows of a CSV file, by column name.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/csv_writer.hpp"

namespace sketchwarp::results {

using Names = std::vector<std::string>;

/// 7.5 for "7.5%", and NaN for any text that is no percentage.
double parse_percentage(std::string_view text);

/// Named values in the order in which they were first set. An empty value is the same as none.
class Row {
public:
    using Field = std::pair<std::string, std::string>;

    Row() = default;
    Row(std::initializer_list<std::pair<std::string_view, Cell>> fields);

    /// A NaN is stored as empty.
    void set(std::string_view name, Cell value);
    /// Sets each of the other's values.
    void merge(const Row& other);

    bool has(std::string_view name) const { return !text(name).empty(); }
    const std::string& text(std::string_view name) const;
    /// NaN unless the value is a number or a percentage, which counts without its sign.
    double number(std::string_view name) const;
    Names texts(const Names& names) const;
    /// Whether it has each of the other's values.
    bool includes(const Row& other) const;

    const std::vector<Field>& fields() const { return fields_; }

private:
    std::vector<Field> fields_;
};

using Rows = std::vector<Row>;

/// The rows that have all these values.
Rows where(Rows rows, const Row& values);

/// Appends to `columns` the names that the rows have and it lacks.
void extend_columns(Names& columns, std::span<const Row> rows);

/// One line of CSV for each row, with no header.
std::string csv_lines(const Names& columns, std::span<const Row> rows);

/// The text of a CSV file with these columns.
std::string csv_text(const Names& columns, std::span<const Row> rows);

/// Writes a CSV file whose header starts with `columns` and goes on with any other names in the rows.
void write_rows(const std::filesystem::path& path, std::span<const Row> rows, Names columns = {});

struct RowFile {
    Names columns;
    Rows rows;
};

/// A file that does not exist has no rows. Throws Error unless the header has the column `experiment`.
RowFile read_rows(const std::filesystem::path& path);
/// The same for text in memory. The name is for messages.
RowFile parse_rows(const std::string& name, std::string_view text);

}  // namespace sketchwarp::results
