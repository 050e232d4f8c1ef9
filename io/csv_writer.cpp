#include "io/csv_writer.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace sketchwarp {
namespace {

/// Looks past apostrophes, so that text which already looks guarded is guarded again and reads back the same.
bool needs_formula_guard(std::string_view text) {
    const std::size_t first = text.find_first_not_of('\'');
    return first != std::string_view::npos && text.find_first_of("=+-@\t\r", first) == first &&
           !parse_double(text.substr(first));
}

void append_text(std::string& csv, std::string_view text) {
    const bool quoted = text.find_first_of(",;\t\"\r\n") != std::string_view::npos || trim(text) != text;
    if (quoted) csv += '"';
    if (needs_formula_guard(text)) csv += '\'';
    for (const char letter : text) csv.append(letter == '"' ? 2 : 1, letter);
    if (quoted) csv += '"';
}

}  // namespace

Cell::Cell(double number) : text(fmt::to_string(number)), is_number(true) {}

void append_csv_row(std::string& csv, std::span<const Cell> cells) {
    for (const Cell& cell : cells) {
        if (&cell != cells.data()) csv += ',';
        if (cell.is_number) {
            csv += cell.text;
        } else {
            append_text(csv, cell.text);
        }
    }
    csv += '\n';
}

std::string_view without_formula_guard(std::string_view text) {
    return text.starts_with('\'') && needs_formula_guard(text) ? text.substr(1) : text;
}

}  // namespace sketchwarp
