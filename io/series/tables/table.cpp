#include "io/series/tables/table.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"
#include "io/series/pairing.hpp"

namespace sketchwarp {

bool is_missing_value(std::string_view cell) {
    constexpr std::array<std::string_view, 7> spellings{"", "?", "na", "n/a", "#n/a", "<na>", "null"};
    return cell.size() <= 4 && std::ranges::count(spellings, lower_case(cell)) > 0;
}

bool is_number_cell(std::string_view cell) { return parse_decimal(cell).has_value(); }

bool is_fraction_cell(std::string_view cell) { return std::abs(std::fmod(parse_decimal(cell).value_or(0), 1)) > 0; }

bool is_text_cell(std::string_view cell) { return !is_number_cell(cell) && !is_missing_value(cell); }

bool is_total(std::string_view cell) {
    return cell.size() >= 5 && (cell[0] == 't' || cell[0] == 'T') &&
           lower_case(cell.substr(0, cell.find(':'))) == "total";
}

bool SeriesTable::holds_text(std::size_t column) const {
    return is_text_cell(first_row[column]) && !(has_header && is_number_cell(second_row[column]));
}

std::string SeriesTable::title(std::size_t column) const {
    return has_header && !columns[column].empty() ? quoted_name(columns[column]) : fmt::format("#{}", column + 1);
}

std::size_t SeriesTable::read_columns(std::vector<TableCell>& cells) {
    const std::size_t width = read_cells(cells);
    for (; cells.size() > columns.size(); cells.pop_back()) {
        if (cells.back().text.empty() && std::isnan(cells.back().number)) continue;
        fail_at(line(),
                "the row has {} cells, but the table has {} columns; the header may lack a name, or a cell hold "
                "the separator, as a decimal comma does{}",
                width, columns.size(),
                has_header && width == columns.size() + 1
                    ? "; if every row starts with a name of its own, give --header yes"
                    : "");
    }
    return width;
}

}  // namespace sketchwarp
