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

namespace sketchwarp::plots {

using Names = std::vector<std::string>;

/// Named values in the order in which they were first set. An empty value is the same as none.
class Record {
public:
    using Field = std::pair<std::string, std::string>;

    Record() = default;
    Record(std::initializer_list<std::pair<std::string_view, Cell>> fields);

    /// A NaN is stored as empty.
    void set(std::string_view name, Cell value);
    /// Sets each of the other's values.
    void merge(const Record& other);

    bool has(std::string_view name) const { return !text(name).empty(); }
    const std::string& text(std::string_view name) const;
    /// NaN unless the value is a number.
    double number(std::string_view name) const;
    Names texts(const Names& names) const;
    /// Whether it has each of the other's values.
    bool includes(const Record& other) const;

    const std::vector<Field>& fields() const { return fields_; }

private:
    std::vector<Field> fields_;
};

using Records = std::vector<Record>;

/// The records that have all these values.
Records where(Records records, const Record& values);

/// Appends to `columns` the names that the records have and it lacks.
void extend_columns(Names& columns, std::span<const Record> records);

/// One line of CSV for each record, with no header.
std::string csv_lines(const Names& columns, std::span<const Record> records);

/// The text of a CSV file with these columns.
std::string csv_text(const Names& columns, std::span<const Record> records);

/// Writes a CSV file whose header starts with `columns` and goes on with any other names in the records.
void write_records(const std::filesystem::path& path, std::span<const Record> records, Names columns = {});

struct RecordFile {
    Names columns;
    Records records;
};

/// A file that does not exist has no records. Throws Error unless the header has the column `experiment`.
RecordFile read_records(const std::filesystem::path& path);
/// The same for text in memory. The name is for messages.
RecordFile parse_records(const std::string& name, std::string_view text);

}  // namespace sketchwarp::plots
