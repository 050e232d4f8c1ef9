#include "io/series/cells.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/text.hpp"

namespace sketchwarp {

bool is_missing_value(std::string_view cell) {
    constexpr std::array<std::string_view, 6> spellings{"", "?", "na", "n/a", "#n/a", "null"};
    return cell.size() <= 4 && std::ranges::count(spellings, lower_case(cell)) > 0;
}

bool is_number_cell(std::string_view cell) { return parse_decimal(cell).has_value(); }

bool is_text_cell(std::string_view cell) { return !is_number_cell(cell) && !is_missing_value(cell); }

bool is_date_cell(std::string_view cell) {
    return cell.size() >= 5 && cell[0] >= '0' && cell[0] <= '9' && !is_number_cell(cell) &&
           cell.find_first_not_of("0123456789-/:. TZ+") == std::string_view::npos;
}

bool is_comment_row(TableReader& table) {
    const std::string_view first = table.text(0);
    if (!first.starts_with('#')) return false;
    if (first.starts_with("# ") || (first == "#" && table.dialect().separator == ' ')) return true;
    const bool is_spreadsheet_error = first.ends_with('!') || first.ends_with('?') || is_missing_value(first);
    return !is_spreadsheet_error && std::ranges::none_of(table.cells(), is_number_cell);
}

ColumnRole role_of(std::string_view name) {
    constexpr std::array<std::pair<ColumnRole, std::string_view>, 8> names{{
        {ColumnRole::label, " label labels class classlabel classval target word category "},
        {ColumnRole::id,
         " id seriesid sketchid drawingid keyid caseid sampleid instanceid uniqueid instance series sketch drawing "},
        {ColumnRole::time, " time times timems t timestamp date datetime year month step frame point "},
        {ColumnRole::stroke, " stroke strokeid strokeindex strokestart startsstroke startsastroke "},
        {ColumnRole::row_number, " index unnamed0 "},
        {ColumnRole::x, " x "},
        {ColumnRole::y, " y "},
        {ColumnRole::z, " z "},
    }};
    if (name.empty()) return ColumnRole::row_number;
    const std::string word = ' ' + name_key(name) + ' ';
    for (const auto& [role, words] : names) {
        if (words.find(word) != std::string_view::npos) return role;
    }
    return ColumnRole::value;
}

}  // namespace sketchwarp
