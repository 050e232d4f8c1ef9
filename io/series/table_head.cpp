#include "io/series/table_head.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <span>

#include "io/series/cells.hpp"

namespace sketchwarp {
namespace {

constexpr std::size_t max_title_rows = 100;

enum class Look {
    comment,
    words,
    /// Such as "Exported,2024": a line of the title, or a very short series.
    doubtful,
    data,
};

struct Row : HeadRow {
    Look look = Look::data;
};

/// Whether the numbers among the cells are 0, 1, 2 and so on, or 1, 2, 3.
bool counts_up(std::span<const std::string> cells) {
    std::optional<std::size_t> next;
    for (const std::string& cell : cells) {
        if (!is_number_cell(cell)) continue;
        if (!next) next = cell == "1" ? 1 : 0;
        if (cell != std::to_string((*next)++)) return false;
    }
    return true;
}

/// As in "label,400,410,420", or the ",0,1,2" and "0,1,2,target" that pandas writes.
bool has_numbers_as_names(std::span<const std::string> cells) {
    if (cells.size() < 3) return false;
    for (const std::string& end : {cells.front(), cells.back()}) {
        const std::string key = name_key(end);
        if (key == "label" || key == "class" || key == "id") return true;
    }
    return (cells.front().empty() || name_key(cells.back()) == "target") && counts_up(cells);
}

Look look_of(std::span<const std::string> cells) {
    const auto texts = std::ranges::count_if(cells, is_text_cell);
    const auto numbers = std::ranges::count_if(cells, is_number_cell);
    if (numbers > 0 && has_numbers_as_names(cells)) return Look::words;
    if (texts == 0) return Look::data;
    if (numbers == 0) return Look::words;
    const bool named = is_text_cell(cells[0]) && !is_date_cell(cells[0]);
    return named && (texts > numbers || cells.size() == 2) ? Look::doubtful : Look::data;
}

/// Up to the second row that surely holds data.
std::vector<Row> read_first_rows(LineReader& lines, TableReader::Dialect dialect) {
    const LineReader::Lookahead ahead(lines);
    TableReader table(lines, dialect);
    std::vector<Row> rows;
    for (std::size_t sure = 0; sure < 2 && rows.size() < max_title_rows && table.next();) {
        const bool comment = is_comment_row(table);
        if (comment && sure > 0) continue;
        Row row{{.line = table.line(), .cells = {table.cells().begin(), table.cells().end()}}};
        for (; row.cells.size() > 1 && row.cells.back().empty(); row.cells.pop_back()) ++row.trailing;
        if (sure == 0) row.look = comment ? Look::comment : look_of(row.cells);
        if (row.look == Look::data) ++sure;
        rows.push_back(std::move(row));
    }
    return rows;
}

/// Doubtful rows just above the data belong to it, unless they differ from it both in width and in how they start.
std::size_t find_first_data(std::span<const Row> rows) {
    const std::size_t sure = std::ranges::find(rows, Look::data, &Row::look) - rows.begin();
    const auto is_like_data = [&](const Row& row) {
        return sure == rows.size() || is_text_cell(rows[sure].cells[0]) || row.cells.size() == rows[sure].cells.size();
    };
    std::size_t first = sure;
    while (first > 0 && rows[first - 1].look == Look::doubtful && is_like_data(rows[first - 1])) --first;
    return first;
}

/// A row of data whose values are all missing holds no number, yet is no title.
bool is_data_with_gaps(const Row& row) {
    const auto is_marked = [](const std::string& cell) { return !cell.empty() && is_missing_value(cell); };
    return row.look == Look::words && (is_date_cell(row.cells[0]) || std::ranges::any_of(row.cells, is_marked));
}

/// How well a row would do as the header of data this wide; 0 if it would not.
std::size_t header_merit(const Row& row, std::size_t width, char separator) {
    if (row.look == Look::doubtful || is_data_with_gaps(row)) return 0;
    const bool names_roles = std::ranges::any_of(row.cells, [](const std::string& name) {
        const ColumnRole role = role_of(name);
        return role == ColumnRole::label || role == ColumnRole::id || role == ColumnRole::x;
    });
    // A comment, or a title whose words are parted like cells, may have any number of them.
    const bool may_be_prose = separator == ' ' || row.look == Look::comment;
    const bool covers = row.cells.size() >= width || (names_roles && row.cells.size() > 1);
    if (may_be_prose ? row.cells.size() != width : !covers) return 0;
    const std::size_t distinct = std::set(row.cells.begin(), row.cells.end()).size();
    return std::min(distinct, width) + (names_roles ? width : 0);
}

}  // namespace

TableHead read_table_head(LineReader& lines, TableReader::Dialect dialect, const Collector& collector) {
    std::vector<Row> rows = read_first_rows(lines, dialect);
    std::size_t first = find_first_data(rows);
    if (first == rows.size()) fail("{}: holds no rows of numbers", lines.name());

    std::optional<std::size_t> header;
    for (std::size_t i = 0, best = 1; i < first; ++i) {
        const std::size_t merit = header_merit(rows[i], rows[first].cells.size(), dialect.separator);
        if (merit < best) continue;
        best = merit;
        header = i;
    }
    if (header) first = std::find_if(&rows[*header + 1], &rows[first], is_data_with_gaps) - rows.data();
    for (std::size_t i = first; i-- > 0;) {
        if (i == header || rows[i].look == Look::comment) continue;
        collector.note(fmt::format("the data start at line {}; line {}, {}, is skipped", rows[first].line, rows[i].line,
                                   excerpt(rows[i].cells[0])));
        break;
    }
    const std::vector<std::string>& top = rows[first].cells;
    if (!header && top.size() > 4 && top[0] == "0" && std::ranges::all_of(top, is_number_cell) && counts_up(top)) {
        collector.note(
            fmt::format("line {} is read as a series; if it numbers the columns, remove it", rows[first].line));
    }
    return {header ? std::move(rows[*header].cells) : std::vector<std::string>{}, {rows.begin() + first, rows.end()}};
}

}  // namespace sketchwarp
