#include "io/series/tables/columns.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

namespace sketchwarp {
namespace {

constexpr std::size_t max_table_lines = 4'000'000'000;

/// Such as 1,234.5, $12, 5% or 3 kg, which the user takes for a number.
bool looks_like_a_number(std::string_view text) {
    text = text.substr(0, text.find(' ', 1));
    return text.find_first_of("0123456789") != std::string_view::npos &&
           text.find_first_not_of("0123456789,.' +-%$\u20ac\u00a3\u00a0\u202f\u2212") == std::string_view::npos;
}

/// Fills one column from the cells of a table.
class ColumnLoader {
public:
    ColumnLoader(const SeriesTable& table, Column& column, bool fills_down, const ReadOptions& options)
        : table_(table), column_(column), fills_down_(fills_down), times_(options.dates) {}

    void add(const TableCell& cell) {
        if (column_.role == ColumnRole::unused) return;
        if (column_.holds == Column::Holds::numbers && cell.text.empty()) {
            has_numbers_ |= !std::isnan(cell.number);
            column_.values.push_back(cell.number);
        } else if (column_.holds == Column::Holds::numbers) {
            if (column_.fault.empty()) has_numbers_ |= looks_like_a_number(cell.text);
            blame(cell.text, column_.role == ColumnRole::clock ? "is not a time" : "is not a number");
            add_text(cell.text);
        } else if (column_.holds == Column::Holds::keys) {
            add_text(cell.text.empty() && fills_down_ ? last_text_ : cell.text);
        } else if (cell.text.empty() || !times_.add(cell.text)) {
            if (!cell.text.empty()) blame(cell.text, "is not a date or time like those above it");
            times_.add(cell.number);
        }
    }

    /// Whether numbers may be appended to the column without going through `add`.
    bool takes_plain_numbers() const { return column_.holds == Column::Holds::numbers && has_numbers_; }

    void finish(const ReadOptions& options) && {
        if (column_.holds == Column::Holds::numbers && !column_.fault.empty() && !has_numbers_)
            column_.holds = Column::Holds::text;
        if (column_.holds != Column::Holds::dates && column_.holds != Column::Holds::times_of_day) return;
        column_.is_ambiguous = times_.is_ambiguous(options.missing == Missing::interpolate);
        column_.has_two_readings = times_.has_two_readings();
        column_.date_order = times_.order();
        column_.values = std::move(times_).take();
    }

private:
    void add_text(std::string_view text) {
        if (std::isnan(last_code_) || text != last_text_) last_code_ = column_.texts[last_text_ = std::string(text)];
        column_.values.push_back(last_code_);
    }

    void blame(std::string_view text, std::string_view cause) {
        if (!column_.fault.empty()) return;
        column_.fault =
            fmt::format("{}:{}: {} in column {} {}", table_.name, table_.line(), excerpt(text), column_.title, cause);
    }

    const SeriesTable& table_;
    Column& column_;
    /// Whether an empty cell repeats the one above, as where a spreadsheet merged them.
    bool fills_down_;
    TimeColumn times_;
    bool has_numbers_ = false;
    std::string last_text_;
    double last_code_ = NAN;
};

Column::Holds what_it_holds(const SeriesTable& table, const Layout& layout, std::size_t position) {
    const ColumnRole role = layout.roles[position];
    if (role == ColumnRole::id || role == ColumnRole::label || role == ColumnRole::channel) return Column::Holds::keys;
    if (role != ColumnRole::clock || !is_time_cell(table.first_row[position])) return Column::Holds::numbers;
    return parse_moment(table.first_row[position])->has_date ? Column::Holds::dates : Column::Holds::times_of_day;
}

}  // namespace

LoadedTable load_columns(SeriesTable& table, const Layout& layout, const ReadOptions& options,
                         std::size_t enough_rows) {
    LoadedTable columns;
    columns.all.reserve(table.columns.size());
    std::vector<ColumnLoader> loaders;
    std::vector<TableCell> cells;
    std::vector<std::vector<double>*> values;
    std::size_t needed_width = 0;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
        using enum TableCell::Wanted;
        const ColumnRole role = layout.roles[i];
        const Column::Holds holds = what_it_holds(table, layout, i);
        const bool fills_down =
            role != ColumnRole::label || layout.ids.empty() || std::ranges::count(layout.ids, i) > 0;
        loaders.emplace_back(table, columns.all.emplace_back(Column{table.columns[i], table.title(i), role, holds}),
                             fills_down, options);
        columns.all.back().sources = {i};
        values.push_back(&columns.all.back().values);
        cells.push_back({holds == Column::Holds::keys                                    ? as_text
                         : holds == Column::Holds::numbers && role != ColumnRole::unused ? as_number
                                                                                         : as_time});
        if (role == ColumnRole::value && is_number_cell(table.first_row[i])) needed_width = i + 1;
    }
    while (columns.lines.size() < enough_rows && table.next()) {
        const std::size_t line = table.line();
        if (line >= max_table_lines) table.fail_at(line, "the table is over the limit of {} lines", max_table_lines);
        const std::size_t width = table.read_columns(cells);
        if (layout.roles[0] != ColumnRole::label && is_total(cells[0].text))
            table.fail_at(line, "the row is a total, not a point; remove it");
        if (width < needed_width)
            table.fail_at(line, "the row stops before its last coordinate, in column {}", needed_width);
        for (std::size_t above = layout.empty_rows_are_gaps ? table.empty_rows_above() : 0; above > 0; --above) {
            for (ColumnLoader& loader : loaders) loader.add({.number = NAN});
            columns.lines.push_back(line - above);
        }
        for (std::size_t i = 0; i < cells.size(); ++i) loaders[i].add(cells[i]);
        columns.lines.push_back(line);
        // A table that is not plain should lose little time in trying.
        constexpr std::size_t rows_between_tries = 32;
        if (columns.lines.size() % rows_between_tries != 0 || columns.lines.size() >= enough_rows ||
            !std::ranges::all_of(loaders, &ColumnLoader::takes_plain_numbers))
            continue;
        const std::size_t rows =
            table.read_plain_rows(values, std::min(enough_rows - columns.lines.size(), max_table_lines - line - 1));
        columns.lines.resize(columns.lines.size() + rows);
        std::iota(columns.lines.end() - rows, columns.lines.end(), line + 1);
    }
    for (ColumnLoader& loader : loaders) std::move(loader).finish(options);
    return columns;
}

RowGroups::RowGroups(std::size_t rows, const std::vector<const Column*>& keys) : rows_(rows), starts_{0, rows} {
    std::iota(rows_.begin(), rows_.end(), 0);
    if (keys.empty()) return;
    std::vector<RowNumber> groups(rows);
    for (const Column* key : keys) {
        std::unordered_map<std::uint64_t, RowNumber> numbers;
        auto last = numbers.end();
        for (std::size_t row = 0; row < rows; ++row) {
            const std::uint64_t pair = std::uint64_t{groups[row]} << 32 | static_cast<RowNumber>(key->values[row]);
            if (last == numbers.end() || last->first != pair) last = numbers.try_emplace(pair, numbers.size()).first;
            groups[row] = last->second;
        }
        starts_.assign(numbers.size() + 1, 0);
    }
    for (const RowNumber group : groups) ++starts_[group + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    std::vector<std::size_t> next = starts_;
    for (RowNumber row = 0; row < rows; ++row) rows_[next[groups[row]]++] = row;
}

bool RowGroups::vary(std::span<const double> values) const {
    for (std::size_t group = 0; group < size(); ++group) {
        double known = NAN;
        for (const RowNumber row : (*this)[group]) {
            if (std::isnan(known)) known = values[row];
            if (values[row] < known || values[row] > known) return true;
        }
    }
    return false;
}

}  // namespace sketchwarp
