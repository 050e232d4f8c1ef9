#include "io/series/tables/columns.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <unordered_map>

#include "io/table_reader.hpp"

namespace sketchwarp {
namespace {

/// Such as 1,234.5, $12 or 5 %, which the user takes for a number.
bool looks_like_a_number(std::string_view text) {
    return text.find_first_of("0123456789") != std::string_view::npos &&
           text.find_first_not_of("0123456789,.' +-%$\u20ac\u00a3\u00a0\u202f\u2212") == std::string_view::npos;
}

/// Fills one column from the cells of a table.
class ColumnLoader {
public:
    ColumnLoader(Table& table, std::size_t position, Column& column, bool fills_down, const ReadOptions& options)
        : table_(table), position_(position), column_(column), fills_down_(fills_down), times_(options.dates) {}

    void add_cell() {
        if (column_.holds == Column::Holds::keys) return add_key();
        const bool reads_dates = column_.holds == Column::Holds::dates || column_.holds == Column::Holds::times_of_day;
        if (reads_dates && times_.add(table_.time_text(position_))) return;
        const std::optional<double> number = table_.number(position_);
        if (reads_dates) {
            if (!number || !(std::isnan(*number) || table_.time_text(position_).empty()))
                blame("is not a date or time like those above it");
            return times_.add(number.value_or(NAN));
        }
        if (number) {
            has_numbers_ |= !std::isnan(*number);
            return column_.values.push_back(*number);
        }
        if (column_.fault.empty()) has_numbers_ |= looks_like_a_number(table_.text(position_));
        blame(column_.role == Role::clock ? "is not a time" : "is not a number");
        column_.values.push_back(column_.texts[table_.text(position_)]);
    }

    void finish(const ReadOptions& options) && {
        if (column_.holds == Column::Holds::numbers && !column_.fault.empty() && !has_numbers_)
            column_.holds = Column::Holds::text;
        if (column_.holds != Column::Holds::dates && column_.holds != Column::Holds::times_of_day) return;
        column_.is_ambiguous = times_.is_ambiguous(options.missing == Missing::interpolate);
        column_.values = std::move(times_).take();
    }

private:
    void add_key() {
        const std::string_view key = table_.label(position_);
        if (column_.values.empty() || (key != key_ && !(key.empty() && fills_down_))) code_ = column_.texts[key_ = key];
        column_.values.push_back(code_);
    }

    void blame(std::string_view cause) {
        if (!column_.fault.empty()) return;
        column_.fault = fmt::format("{}:{}: {} in column {} {}", table_.name, table_.line(),
                                    excerpt(table_.text(position_)), column_.title, cause);
    }

    Table& table_;
    std::size_t position_;
    Column& column_;
    /// Whether an empty cell repeats the one above, as where a spreadsheet merged them.
    bool fills_down_;
    TimeColumn times_;
    bool has_numbers_ = false;
    std::string key_;
    double code_ = 0;
};

Column::Holds what_it_holds(const Table& table, const Layout& layout, std::size_t position) {
    const Role role = layout.roles[position];
    if (role == Role::id || role == Role::label || role == Role::channel) return Column::Holds::keys;
    if (role != Role::clock || !is_time_cell(table.first_row[position])) return Column::Holds::numbers;
    return parse_moment(table.first_row[position])->has_date ? Column::Holds::dates : Column::Holds::times_of_day;
}

}  // namespace

Columns load_columns(Table& table, const Layout& layout, const ReadOptions& options) {
    Columns columns;
    std::size_t needed_width = 0;
    for (std::size_t position = 0; position < table.columns.size(); ++position) {
        columns.all.push_back({table.columns[position], table.title(position), layout.roles[position],
                               what_it_holds(table, layout, position)});
        if (layout.roles[position] == Role::value && is_number_cell(table.first_row[position]))
            needed_width = position + 1;
    }
    std::vector<ColumnLoader> loaders;
    for (std::size_t position = 0; Column & column : columns.all) {
        const bool fills_down =
            column.role != Role::label || layout.ids.empty() || std::ranges::count(layout.ids, position) > 0;
        if (column.role != Role::unused) loaders.emplace_back(table, position, column, fills_down, options);
        ++position;
    }
    while (table.next()) {
        const std::size_t line = table.line();
        if (line >= std::numeric_limits<RowNumber>::max()) table.fail_at(line, "the table is over the limit of lines");
        if (layout.roles[0] != Role::label && !table.is_frame && is_total(table.text(0)))
            table.fail_at(line, "the row is a total, not a point; remove it");
        if (table.width() < needed_width)
            table.fail_at(line, "the row stops before its last coordinate, in column {}", needed_width);
        table.require_no_extra_cells();
        for (ColumnLoader& loader : loaders) loader.add_cell();
        columns.lines.push_back(line);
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
