#include "cli/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/terminal.hpp"
#include "core/text.hpp"

namespace sketchwarp::cli {
namespace {

/// Fractions are cut to what a reader takes in; the CSV has every digit.
std::string shown(const Cell& cell) {
    if (cell.is_number && cell.text.find('.') != std::string::npos)
        return fmt::format("{:.7g}", *parse_double(cell.text));
    return printable(cell.text);
}

}  // namespace

void Table::declare(Arguments& arguments) { arguments.flag("--csv", csv_, "Print CSV, even on a terminal"); }

bool Table::is_csv() const { return csv_ || !output_is_terminal(); }

void Table::add(std::vector<Cell> row) {
    if (!is_csv()) return rows_.push_back(std::move(row));
    std::string line;
    append_csv_row(line, row);
    print(line);
}

void Table::finish() {
    struct Column {
        std::size_t width = 0;
        bool has_numbers = false;
    };
    std::vector<Column> columns;
    for (std::vector<Cell>& row : rows_) {
        columns.resize(std::max(columns.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) {
            row[i].text = shown(row[i]);
            columns[i].width = std::max(columns[i].width, row[i].text.size());
            columns[i].has_numbers |= row[i].is_number;
        }
    }
    for (const std::vector<Cell>& row : rows_) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            line += fmt::format(fmt::runtime(columns[i].has_numbers ? "{:>{}}  " : "{:<{}}  "), row[i].text,
                                columns[i].width);
        }
        print(line.erase(line.find_last_not_of(' ') + 1) + '\n');
    }
    rows_.clear();
}

}  // namespace sketchwarp::cli
