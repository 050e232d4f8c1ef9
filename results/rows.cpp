#include "results/rows.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "io/atomic_file.hpp"
#include "io/table_reader.hpp"

namespace sketchwarp::results {

double parse_percentage(std::string_view text) {
    return text.ends_with('%') ? parse_double(trim(text.substr(0, text.size() - 1))).value_or(NAN) : NAN;
}

Row::Row(std::initializer_list<std::pair<std::string_view, Cell>> fields) {
    for (const auto& [name, value] : fields) set(name, value);
}

void Row::set(std::string_view name, Cell value) {
    if (value.is_number && value.text.ends_with("nan")) value.text.clear();
    const auto found = std::ranges::find(fields_, name, &Field::first);
    if (found == fields_.end()) {
        fields_.emplace_back(name, std::move(value.text));
    } else {
        found->second = std::move(value.text);
    }
}

void Row::merge(const Row& other) {
    for (const auto& [name, value] : other.fields_) {
        if (!value.empty()) set(name, value);
    }
}

const std::string& Row::text(std::string_view name) const {
    static const std::string none;
    const auto found = std::ranges::find(fields_, name, &Field::first);
    return found == fields_.end() ? none : found->second;
}

double Row::number(std::string_view name) const {
    return parse_double(text(name)).value_or(parse_percentage(text(name)));
}

Names Row::texts(const Names& names) const {
    Names values;
    values.reserve(names.size());
    for (const std::string& name : names) values.push_back(text(name));
    return values;
}

bool Row::includes(const Row& other) const {
    return std::ranges::all_of(other.fields_, [&](const Field& field) { return text(field.first) == field.second; });
}

Rows where(Rows rows, const Row& values) {
    std::erase_if(rows, [&](const Row& row) { return !row.includes(values); });
    return rows;
}

void extend_columns(Names& columns, std::span<const Row> rows) {
    for (const Row& row : rows) {
        for (const Row::Field& field : row.fields()) {
            if (std::ranges::find(columns, field.first) == columns.end()) columns.push_back(field.first);
        }
    }
}

std::string csv_lines(const Names& columns, std::span<const Row> rows) {
    std::string csv;
    for (const Row& row : rows) {
        const Names values = row.texts(columns);
        append_csv_row(csv, std::vector<Cell>(values.begin(), values.end()));
    }
    return csv;
}

std::string csv_text(const Names& columns, std::span<const Row> rows) {
    std::string header;
    append_csv_row(header, std::vector<Cell>(columns.begin(), columns.end()));
    return header + csv_lines(columns, rows);
}

void write_rows(const std::filesystem::path& path, std::span<const Row> rows, Names columns) {
    extend_columns(columns, rows);
    write_file(path, csv_text(columns, rows));
}

RowFile read_rows(const std::filesystem::path& path) {
    return std::filesystem::exists(path) ? parse_rows(path.string(), read_file(path, SIZE_MAX)) : RowFile{};
}

RowFile parse_rows(const std::string& name, std::string_view text) {
    InputFile input(name, text);
    LineReader lines(input);
    TableReader table(lines);
    RowFile file;
    if (!table.find_header({"experiment"})) table.fail("there is no column 'experiment'");
    file.columns = table.header();
    while (table.next()) {
        const auto cells = table.cells();
        if (cells.size() != file.columns.size())
            table.fail("the row has {} cells and the header has {}", cells.size(), file.columns.size());
        Row& row = file.rows.emplace_back();
        for (std::size_t i = 0; i < cells.size(); ++i) {
            const auto decimal = table.dialect().separator == ',' ? std::nullopt : parse_decimal(cells[i]);
            if (!cells[i].empty()) row.set(file.columns[i], decimal ? Cell(*decimal) : Cell(cells[i]));
        }
    }
    return file;
}

}  // namespace sketchwarp::results
