#pragma once

#include <concepts>
#include <span>
#include <string>
#include <string_view>

namespace sketchwarp {

/// One value of a table. A number is written with the fewest digits that read back as the same double.
struct Cell {
    Cell(double number);
    Cell(std::integral auto number) : text(std::to_string(number)), is_number(true) {}
    Cell(std::string words) : text(std::move(words)) {}
    Cell(std::string_view words) : text(words) {}
    Cell(const char* words) : text(words) {}

    std::string text;
    bool is_number = false;
};

/// Appends one line of RFC 4180 CSV. Text that a spreadsheet would run as a formula gets an apostrophe in front.
void append_csv_row(std::string& csv, std::span<const Cell> cells);

/// The text of a cell without the apostrophe that `append_csv_row` put in front.
std::string_view without_formula_guard(std::string_view text);

}  // namespace sketchwarp
