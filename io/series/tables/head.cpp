#include "io/series/tables/head.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "core/text.hpp"
#include "io/series/file_names.hpp"
#include "io/series/tables/names.hpp"
#include "io/series/tables/table.hpp"
#include "io/series/times.hpp"

namespace sketchwarp {
namespace {

using HeadRows = std::span<const HeadRow>;

constexpr std::size_t max_title_rows = 100;
constexpr std::size_t max_bytes_of_first_gaps = 1 << 22;

/// The rows up to the third in succession that holds mostly numbers, as the lines of a title seldom do.
std::vector<HeadRow> read_first_rows(LineReader& lines, TableReader::Dialect dialect) {
    const LineReader::Lookahead ahead(lines);
    TableReader reader(lines, dialect);
    std::vector<HeadRow> rows;
    for (std::size_t in_succession = 0; in_succession < 3 && rows.size() <= max_title_rows && reader.next();) {
        HeadRow row{.line = reader.line(), .cells = {reader.cells().begin(), reader.cells().end()}};
        for (; row.cells.size() > 1 && row.cells.back().empty(); row.cells.pop_back()) ++row.padding;
        row.is_comment = is_comment_row(reader);
        if (row.is_comment && row.cells[0] == "#" && row.cells.size() > 1) row.cells.erase(row.cells.begin());
        if (!row.is_comment) row.numbers = std::ranges::count_if(row.cells, is_number_cell);
        row.has_quotes = reader.has_quotes();
        // Values may be missing for longer than any title goes on.
        const bool is_gap = row.numbers == 0 && (row.padding > 0 || is_missing_value(row.cells.back()));
        if (is_gap && rows.size() == max_title_rows && ahead.bytes() < max_bytes_of_first_gaps) continue;
        in_succession = 2 * row.numbers > row.cells.size() ? in_succession + 1 : 0;
        rows.push_back(std::move(row));
    }
    return rows;
}

HeadRows from_first_numbers(HeadRows rows) {
    return {std::ranges::find_if(rows, [](const HeadRow& row) { return row.numbers > 0; }), rows.end()};
}

/// Whether a row has words where a row of data has numbers, as names and units do, and gaps and errors do not.
bool has_words_above(const HeadRow& row, const HeadRow& data) {
    for (std::size_t column = 0; column < std::min(row.cells.size(), data.cells.size()); ++column) {
        const std::string& cell = row.cells[column];
        if (is_text_cell(cell) && !cell.ends_with('!') && is_number_cell(data.cells[column])) return true;
    }
    return false;
}

/// As where ",pm" stands above "0,": the only numbers are those of the rows, under no name.
bool names_only_gaps(const HeadRow& row, const HeadRow& data) {
    return row.cells[0].empty() && is_number_cell(data.cells[0]) && is_text_cell(row.cells.back()) &&
           row.cells.size() == data.cells.size() + data.padding &&
           (data.padding > 0 || std::ranges::any_of(data.cells, is_missing_value));
}

bool names_a_role(std::span<const std::string> cells) {
    const auto is_key = [](ColumnRole role) {
        return role == ColumnRole::clock || role == ColumnRole::id || role == ColumnRole::label;
    };
    return std::ranges::any_of(roles_of(cells), is_key);
}

/// Of the rows of words above numbers, the one that names most of the columns, and then one that names a role.
const HeadRow* find_row_of_names(HeadRows rows, bool spaced) {
    const HeadRow* header = nullptr;
    std::pair<std::size_t, bool> best;
    for (; !rows.empty() && (rows[0].is_comment || !is_number_cell(rows[0].cells[0])); rows = rows.subspan(1)) {
        const HeadRow& row = rows[0];
        const HeadRows data = from_first_numbers(rows);
        if (data.empty() || row.numbers > 0 || !(has_words_above(row, data[0]) || names_only_gaps(row, data[0])))
            continue;
        const std::size_t width = data[0].cells.size();
        const bool has_role = names_a_role(row.cells);
        // A comment, or a title whose words are parted like cells, may have any number of them.
        const bool fits = spaced || row.is_comment
                              ? row.cells.size() == width && (has_role || !spaced || !row.is_comment)
                              : row.cells.size() >= width || (has_role && row.cells.size() > 1);
        const std::pair merit(std::min(std::set(row.cells.begin(), row.cells.end()).size(), width), has_role);
        if (!fits || merit <= best) continue;
        best = merit;
        header = &row;
    }
    return header;
}

/// The row of words just above the data, if it is one cell short of them. R writes its header so, with no name for the
/// names of the rows; but a title may be as wide, and decimal commas may add a cell.
HeadRow* find_short_row(std::span<HeadRow> rows) {
    const HeadRows data = from_first_numbers(rows);
    if (data.empty() || data.size() == rows.size()) return nullptr;
    HeadRow& row = rows[rows.size() - data.size() - 1];
    std::size_t width = 0;
    for (const HeadRow& below : data) width = std::max(width, below.is_comment ? 0 : below.cells.size());
    const bool is_of_words = !row.is_comment && row.padding == 0 && std::ranges::all_of(row.cells, is_text_cell);
    return is_of_words && row.cells.size() + 1 == width && !is_time_cell(row.cells[0]) ? &row : nullptr;
}

/// Whether the first cells are plainly the names of the rows: they differ and come with R's quotes, or they count the
/// rows.
bool starts_with_row_names(const HeadRow& header, HeadRows data) {
    std::set<std::string> names;
    const bool is_from_zero = data[0].cells[0] == "0";
    bool counts = header.cells.size() > 1 && data.size() > 1;
    for (const HeadRow& row : data) {
        if (row.is_comment) continue;
        if (!names.insert(row.cells[0]).second) return false;
        counts &= row.cells[0] == std::to_string(names.size() - (is_from_zero ? 1 : 0));
    }
    return counts || (header.has_quotes && data[0].has_quotes);
}

/// Such as "Exported,2024" above wider rows that start with a number.
bool is_title_with_numbers(HeadRows rows) {
    const HeadRow& row = rows.front();
    return is_text_cell(row.cells[0]) && is_number_cell(rows.back().cells[0]) &&
           row.cells.size() < rows.back().cells.size() && 2 * row.numbers <= row.cells.size();
}

/// The number that the row's numbers count up from, one at a time, if they do.
std::optional<std::uint64_t> start_of_count(const HeadRow& row) {
    const auto first = std::ranges::find_if(row.cells, is_number_cell);
    const auto start = parse_count(*first);
    for (std::size_t i = 0; start && i < row.numbers; ++i) {
        if (first[i] != std::to_string(*start + i)) return std::nullopt;
    }
    return start;
}

bool has_fractions(const HeadRow& row) { return std::ranges::any_of(row.cells, is_fraction_cell); }

/// Whether the first row is a header like "label,400,410", or the ",0,1,2" and "0,1,2,3" that pandas writes.
bool has_numbers_as_names(HeadRows rows, const std::string& file) {
    const HeadRow& row = rows.front();
    const std::string& below = rows.back().cells[0];
    const auto is_key = [](const std::string& cell) { return is_among(name_key(cell), " label class id "); };
    if (row.cells.size() > 2 && (is_key(row.cells.front()) || is_key(row.cells.back()))) return true;
    if (names_a_role({row.cells.data(), 1}) && (is_number_cell(below) || is_time_cell(below))) return true;

    const auto start = start_of_count(row);
    if (!start) return false;
    if (*start <= 1 && row.cells[0].empty()) return true;
    if (*start == 0 && row.numbers > 1 && names_a_role(row.cells)) return true;
    const bool is_like_pandas = *start == 0 && row.numbers > 1 && row.numbers == row.cells.size();
    const bool is_long = row.numbers >= 4;
    const bool is_above_fractions = std::ranges::any_of(rows, has_fractions);
    constexpr std::uint64_t earliest_year = 1000;
    if (is_long && (is_like_pandas ? is_above_fractions : *start >= earliest_year && row.numbers < row.cells.size()))
        return true;
    if (is_like_pandas ? is_long || is_above_fractions : is_long && (is_above_fractions || *start >= earliest_year)) {
        fail("{}:{}: the row may number the columns, or be data; give --header yes or no", file, row.line);
    }
    return false;
}

}  // namespace

bool is_comment_row(TableReader& reader) {
    if (!reader.start_of_row().starts_with('#')) return false;
    const std::string_view first = reader.text(0);
    if (first.size() < 2) return reader.dialect().separator == ' ';
    const bool is_spreadsheet_error = first.ends_with('!') || first.ends_with('?') || is_missing_value(first);
    return first[1] == ' ' || (!is_spreadsheet_error && std::ranges::none_of(reader.cells(), is_number_cell));
}

TableHead read_table_head(LineReader& lines, TableReader::Dialect dialect, const Collector& collector) {
    std::vector<HeadRow> rows = read_first_rows(lines, dialect);
    const HeadRow* const end = rows.data() + rows.size();
    const std::optional<bool> asked = collector.options().header;

    const HeadRow* header = asked == false ? nullptr : find_row_of_names(rows, dialect.separator == ' ');
    // A full header above a short row of units is left as it is.
    HeadRow* const short_row = find_short_row(rows);
    if (short_row != nullptr && (header == nullptr || header == short_row) &&
        (asked ? *asked : starts_with_row_names(*short_row, {short_row + 1, end}))) {
        collector.note("the header is one name short, so the first column is read as the names of the rows");
        short_row->cells.emplace(short_row->cells.begin());
        header = short_row;
    }
    HeadRows data = from_first_numbers({header == nullptr ? rows.data() : header, end});
    while (header == nullptr && !data.empty() && is_title_with_numbers(data))
        data = from_first_numbers(data.subspan(1));
    if (header == nullptr && data.size() > 1 &&
        (asked ? *asked : !has_ucr_name(collector.path()) && has_numbers_as_names(data, lines.name()))) {
        header = data.data();
        data = from_first_numbers(data.subspan(1));
    }
    if (data.empty()) fail("{}: holds no rows of numbers", lines.name());

    // Rows of nothing but gaps hold no number, and are data all the same.
    const HeadRow* first = data.data();
    const auto is_of_gaps = [&](const HeadRow& row) {
        return &row != header && !row.is_comment && row.numbers == 0 && !has_words_above(row, data[0]) &&
               (header != nullptr || row.cells.size() == data[0].cells.size());
    };
    while (first != rows.data() && is_of_gaps(first[-1])) --first;

    std::string skipped;
    for (const HeadRow& row : HeadRows(rows.data(), first)) {
        if (&row != header && !row.is_comment)
            skipped += fmt::format(", line {} ({})", row.line, excerpt(row.cells[0]));
    }
    if (short_row != nullptr && header == nullptr && !asked && short_row < first)
        skipped += "; if that names all columns but the first, give --header yes";
    if (!skipped.empty())
        collector.note(fmt::format("the data start at line {}; skipped{}", first->line, skipped.substr(1)));

    TableHead head{header == nullptr ? std::vector<std::string>() : header->cells, {first, end}};
    std::erase_if(head.data, [](const HeadRow& row) { return row.is_comment; });
    return head;
}

}  // namespace sketchwarp
