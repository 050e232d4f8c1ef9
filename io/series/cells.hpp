// What a cell of a table of series is, or names.
#pragma once

#include <string_view>

#include "io/table_reader.hpp"

namespace sketchwarp {

/// Whether the cell is empty or says that a value is missing, as NA and ? do.
bool is_missing_value(std::string_view cell);
bool is_number_cell(std::string_view cell);
/// Neither a number nor missing.
bool is_text_cell(std::string_view cell);
/// Such as 2024-05, 31/05/2024 or 12:30.
bool is_date_cell(std::string_view cell);

/// Whether the current row starts with # and holds no data.
bool is_comment_row(TableReader& table);

/// What a column is for, going by its name.
enum class ColumnRole { value, label, id, time, stroke, row_number, x, y, z };

ColumnRole role_of(std::string_view name);

}  // namespace sketchwarp
