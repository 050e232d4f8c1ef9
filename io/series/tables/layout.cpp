#include "io/series/tables/layout.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "io/series/file_names.hpp"
#include "io/series/pairing.hpp"
#include "io/series/times.hpp"
#include "io/table_reader.hpp"
#include "sketchwarp/labels.hpp"

namespace sketchwarp {
namespace {

class LayoutFinder {
public:
    LayoutFinder(const SeriesTable& table, const Collector& collector)
        : table_(table), collector_(collector), options_(collector.options()) {}

    Layout find() && {
        layout_.roles =
            table_.has_header && width() > 1 ? roles_of(table_.columns) : std::vector(width(), ColumnRole::value);
        for (std::size_t column = 0; column < width(); ++column) check_against_first_cell(column);
        doubt_a_second_t();
        find_periods();
        apply_options();
        if (const Positions labels = layout_.with(ColumnRole::label); labels.size() > 1) {
            fail("{}: both {} and {} are named like labels; choose with --label-column", table_.name,
                 table_.title(labels[0]), table_.title(labels[1]));
        }
        const Positions numeric = values();
        if (numeric.empty()) fail("{}: no column holds values; name them with --channels", table_.name);
        const auto is_numbered = [&](std::size_t column) { return as_numbered(table_.columns[column]).has_value(); };
        layout_.is_numbered =
            table_.has_header && 2 * std::ranges::count_if(numeric, is_numbered) > std::ssize(numeric);
        if (layout_.is_numbered && layout_.ids.empty() && !has(ColumnRole::clock) && options_.channel_columns.empty())
            std::ranges::replace(layout_.roles, ColumnRole::channel, ColumnRole::value);
        const bool is_narrow = is_narrow_for_find();
        if (!has(ColumnRole::label) && !(is_narrow && collector_.takes_recordings())) find_text_label();
        layout_.row = options_.rows ? *options_.rows : is_narrow || is_point() ? RowIs::point : RowIs::series;
        if (!has(ColumnRole::label)) place_label();
        if (collector_.takes_recordings() && layout_.row == RowIs::point) suit_recordings();
        return std::move(layout_);
    }

private:
    std::size_t width() const { return table_.columns.size(); }
    bool has(ColumnRole role) const { return layout_.first_with(role).has_value(); }

    /// An empty cell repeats the one above.
    bool repeats(std::size_t column) const {
        const std::string& second = table_.second_row[column];
        return !table_.has_one_row &&
               (second.empty() || canonical_label(second) == canonical_label(table_.first_row[column]));
    }

    Positions values() const {
        Positions columns = layout_.with(ColumnRole::value);
        std::erase_if(columns, [&](std::size_t column) { return table_.holds_text(column); });
        return columns.empty() ? layout_.with(ColumnRole::counter) : columns;
    }

    bool is_sketch() const {
        const auto has_name = [&](const char* key) { return std::ranges::count(table_.columns, key, name_key) > 0; };
        return has(ColumnRole::stroke) || (has_name("x") && has_name("y"));
    }

    /// Such as acc_x and acc_y.
    bool has_axes() const {
        return std::ranges::any_of(table_.columns, [&](const std::string& name) {
            std::string other = name_key(name);
            const std::size_t x = other.rfind('x');
            if (x == std::string::npos) return false;
            other[x] = 'y';
            return std::ranges::count(table_.columns, other, name_key) > 0;
        });
    }

    std::optional<LabelColumn> label_place() const {
        return !options_.label_column && has_ucr_name(collector_.path()) ? LabelColumn::first : options_.label_column;
    }

    bool refuses_labels() const {
        return options_.label_column == LabelColumn::none && !options_.label_column_is_fallback;
    }

    /// A name is believed only as far as the column's first cell bears it out.
    void check_against_first_cell(std::size_t column) {
        const std::string& name = table_.columns[column];
        const std::string& cell = table_.first_row[column];
        ColumnRole& role = layout_.roles[column];
        const bool may_number_channels = is_among(subject_of(name), " channel variable dimension dim ") && width() > 2;
        if ((role == ColumnRole::channel && !is_text_cell(cell) && (is_fraction_cell(cell) || !may_number_channels)) ||
            (role == ColumnRole::id && is_fraction_cell(cell) && name_key(name).find("id") == std::string::npos) ||
            (role == ColumnRole::counter && is_text_cell(cell))) {
            role = ColumnRole::value;
        }
        // An index holds no values. Its last level is the clock, unless it is text, or the only level and numbers the
        // rows.
        if (column < table_.index_levels && (role == ColumnRole::value || role == ColumnRole::counter)) {
            const bool is_clock = column + 1 == table_.index_levels && (is_time_cell(cell) || is_number_cell(cell));
            const bool numbers_rows =
                table_.index_levels == 1 && is_number_cell(cell) && !is_fraction_cell(table_.second_row[0]);
            role = numbers_rows ? ColumnRole::unused : is_clock ? ColumnRole::clock : ColumnRole::id;
        }
        // pandas and R put the names of the rows first, under no name of their own, and again at each saving.
        const std::string key = name_key(name);
        const bool is_leading = column == 0 || layout_.roles[column - 1] == ColumnRole::unused;
        if (role == ColumnRole::counter &&
            (name == "#" || key.starts_with("unnamed0") || is_among(key, " rowid entryid ") ||
             (is_leading && (name.empty() || (is_among(key, " index level0 ") && !is_fraction_cell(cell))))))
            role = ColumnRole::unused;
        if (role == ColumnRole::value && width() > 1 && is_time_cell(cell) &&
            (column > 0 || label_place() != LabelColumn::first))
            role = ColumnRole::clock;
    }

    /// Beside another clock, t is as likely a temperature.
    void doubt_a_second_t() {
        for (const std::size_t column : layout_.with(ColumnRole::clock)) {
            const std::string& name = table_.columns[column];
            if (subject_of(name) != "t" || is_text_cell(table_.first_row[column])) continue;
            if (layout_.with(ColumnRole::clock).size() == 1 && options_.time_columns.empty()) continue;
            if (layout_.with(ColumnRole::clock).size() > 1 || !names_only_a_clock(name))
                layout_.roles[column] = names_only_a_clock(name) ? ColumnRole::counter : ColumnRole::value;
        }
    }

    /// A `day_id` that stands still while another clock moves names a series.
    void find_periods() {
        const Positions clocks = layout_.with(ColumnRole::clock);
        if (std::ranges::all_of(clocks, [&](std::size_t column) { return repeats(column); })) return;
        for (const std::size_t column : clocks) {
            if (words_of(table_.columns[column]).size() > 1 && name_key(table_.columns[column]).ends_with("id") &&
                repeats(column))
                layout_.roles[column] = ColumnRole::id;
        }
    }

    /// Gives the role to the columns of these names, and takes it from all others. Nothing if the option does not
    /// apply.
    std::optional<Positions> overrule(ColumnRole role, const std::vector<std::string>& names, std::string_view option) {
        if (names.empty()) return std::nullopt;
        const Positions chosen = lower_case(names[0]) == "none" ? Positions() : find_names(names, table_.columns);
        if (std::ranges::count(chosen, width()) > 0) {
            if (options_.names_are_optional) return std::nullopt;
            fail("{}: {} names a column that is not among {}", table_.name, option, listed(table_.columns));
        }
        std::ranges::replace(layout_.roles, role, ColumnRole::unused);
        for (const std::size_t column : chosen) {
            if (role != ColumnRole::id || layout_.roles[column] != ColumnRole::label) layout_.roles[column] = role;
        }
        return chosen;
    }

    void apply_options() {
        for (const std::size_t column : find_names(options_.channels, table_.columns)) {
            if (column < width()) layout_.roles[column] = ColumnRole::value;
        }
        layout_.clock_is_given = overrule(ColumnRole::clock, options_.time_columns, "--time-column").has_value();
        overrule(ColumnRole::channel, options_.channel_columns, "--channel-column");
        if (!options_.label_name.empty()) overrule(ColumnRole::label, {options_.label_name}, "--label-column");
        if (refuses_labels()) std::ranges::replace(layout_.roles, ColumnRole::label, ColumnRole::unused);
        const std::optional<Positions> ids = overrule(ColumnRole::id, options_.id_columns, "--id-column");
        layout_.ids = ids ? *ids : layout_.with(ColumnRole::id);
    }

    /// Text at either end of a table without a clock is its labels, unless an option says where they are.
    void find_text_label() {
        const Positions columns = layout_.with(ColumnRole::value);
        if (columns.size() < 2 || has(ColumnRole::clock) || !options_.channels.empty() ||
            (is_sketch() && !layout_.ids.empty()))
            return;
        const bool is_overruled = table_.has_header && (label_place() == LabelColumn::last || refuses_labels());
        if (table_.holds_text(columns.front()) && !is_overruled) {
            layout_.roles[columns.front()] = ColumnRole::label;
        } else if (table_.holds_text(columns.back()) && !is_sketch() &&
                   label_place().value_or(LabelColumn::last) == LabelColumn::last) {
            if (table_.has_header && !label_place()) {
                fail("{}: the last column, {}, is text; give --label-column last if it holds the labels, or none",
                     table_.name, table_.title(columns.back()));
            }
            if (!label_place()) collector_.note("the last column is text, so it is read as the labels");
            layout_.roles[columns.back()] = ColumnRole::label;
        }
    }

    /// A few values are too short for a recording or a pattern, unless the header or an option makes them a series.
    bool is_narrow_for_find() const {
        return collector_.serves_find() && options_.rows != RowIs::series && !table_.has_one_row &&
               values().size() <= most_assumed_channels && !options_.dimensions &&
               (table_.has_header ? !layout_.is_numbered : !label_place());
    }

    /// The labels of a recording say what happens in it, and do not end it.
    void suit_recordings() {
        for (const std::size_t column : layout_.with(ColumnRole::label))
            layout_.roles[column] = std::ranges::count(layout_.ids, column) > 0 ? ColumnRole::id : ColumnRole::unused;
        layout_.empty_rows_are_gaps = layout_.ids.empty() && !has(ColumnRole::clock) && !has(ColumnRole::channel);
    }

    bool is_point() const {
        const auto label = layout_.first_with(ColumnRole::label);
        const Positions& ids = layout_.ids;
        if (is_sketch() || !options_.channels.empty() || layout_.clock_is_given || has(ColumnRole::channel))
            return true;
        if (has(ColumnRole::clock) && layout_.is_numbered && ids.empty() && (label || options_.label_column)) {
            fail("{}: a row may be a point in time or a whole series; give --rows points or series", table_.name);
        }
        if (has(ColumnRole::clock)) return true;

        const auto is_source = [&](std::size_t column) { return names_a_source(table_.columns[column]); };
        const auto repeats_here = [&](std::size_t column) { return repeats(column); };
        if (!ids.empty() && std::ranges::all_of(ids, repeats_here))
            return !layout_.is_numbered || !std::ranges::all_of(ids, is_source);
        const std::size_t count = values().size();
        if (!ids.empty()) return count == 1;
        if (label) return table_.has_header && !layout_.is_numbered && repeats(*label) && (count == 1 || has_axes());
        if (count == 1) return true;
        if (label_place().value_or(LabelColumn::none) != LabelColumn::none) return false;
        return options_.dimensions == count || (!label_place() && table_.has_header && !layout_.is_numbered);
    }

    void place_label() {
        const std::optional<LabelColumn> place = label_place();
        const Positions columns = layout_.with(ColumnRole::value);
        if (layout_.row == RowIs::point && (!options_.label_column || options_.label_column_is_fallback)) return;
        if (!place && !(table_.has_header && (options_.rows || !layout_.ids.empty()))) {
            fail(
                "{}: cannot tell which column holds the labels; give --label-column first, last or none (if each row "
                "is one point, --rows points{})",
                table_.name, width() == 2 ? "; if the commas mark decimals, write points" : "");
        }
        if (place.value_or(LabelColumn::none) == LabelColumn::none) return;
        if (columns.size() < 2) fail("{}: has no column of values beside its labels", table_.name);
        layout_.roles[place == LabelColumn::first ? columns.front() : columns.back()] = ColumnRole::label;
    }

    const SeriesTable& table_;
    const Collector& collector_;
    const ReadOptions& options_;
    Layout layout_;
};

}  // namespace

Positions Layout::with(ColumnRole role) const {
    Positions columns;
    for (std::size_t column = 0; column < roles.size(); ++column) {
        if (roles[column] == role) columns.push_back(column);
    }
    return columns;
}

std::optional<std::size_t> Layout::first_with(ColumnRole role) const {
    const auto found = std::ranges::find(roles, role);
    return found == roles.end() ? std::nullopt : std::optional<std::size_t>(found - roles.begin());
}

Positions find_names(std::span<const std::string> given, std::span<const std::string> names) {
    if (given.empty()) return {};
    std::vector<std::string> keys(names.size());
    std::ranges::transform(names, keys.begin(), name_key);
    std::vector<std::vector<std::string>> words(names.size());
    std::ranges::transform(names, words.begin(), words_of);
    Positions positions;
    for (std::size_t next = 0; next < given.size();) {
        const std::string& first = given[next++];
        std::size_t found = std::ranges::find(names, first) - names.begin();
        std::string whole;
        for (std::size_t last = next - 1; found == names.size() && last < given.size(); ++last) {
            whole += given[last] + ',';
            found = std::ranges::find(keys, name_key(whole)) - keys.begin();
            const bool is_closed = std::ranges::count(whole, '(') == std::ranges::count(whole, ')');
            if (found == names.size() && is_closed && std::ranges::count(words, words_of(whole)) == 1)
                found = std::ranges::find(words, words_of(whole)) - words.begin();
            if (found < names.size()) next = last + 1;
        }
        positions.push_back(found);
    }
    return positions;
}

Layout find_layout(const SeriesTable& table, const Collector& collector) {
    return LayoutFinder(table, collector).find();
}

void account_for_keys(const SeriesTable& table, const Layout& layout, Collector& collector) {
    for (const std::size_t column : layout.ids) collector.account_for(table.title(column), "id");
    for (const auto& [role, use] : {std::pair(ColumnRole::label, "label"),
                                    {ColumnRole::channel, "names the channels"},
                                    {ColumnRole::stroke, "strokes"},
                                    {ColumnRole::unused, "left out"}}) {
        for (const std::size_t column : layout.with(role)) collector.account_for(table.title(column), use);
    }
}

void read_series(SeriesTable& table, Collector& collector) {
    const Layout layout = find_layout(table, collector);
    // Without keys, an empty row of a frame is a missing point or series, whose place must be kept.
    if (!layout.ids.empty() || layout.first_with(ColumnRole::clock) || layout.first_with(ColumnRole::label))
        table.pass_over_empty_rows();
    (layout.row == RowIs::point ? read_point_rows : read_series_rows)(table, layout, collector);
}

}  // namespace sketchwarp
