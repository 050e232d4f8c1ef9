#include "io/series/table_layout.hpp"

#include <algorithm>
#include <map>
#include <string>

#include "core/text.hpp"
#include "io/series/cells.hpp"
#include "io/series/file_names.hpp"
#include "io/series/table_head.hpp"

namespace sketchwarp {
namespace {

/// "t12" as "t" and 12.
struct NumberedName {
    explicit NumberedName(std::string_view name)
        : stem(name.substr(0, name.find_last_not_of("0123456789") + 1)),
          number(parse_count(name.substr(stem.size()))) {}

    std::string_view stem;
    std::optional<std::uint64_t> number;
};

/// Starts with every column among the values, and takes out those that prove to be something else.
class LayoutFinder {
public:
    LayoutFinder(TableHead head, const std::string& name, char separator, Collector& collector)
        : header_(std::move(head.header)),
          data_(std::move(head.data)),
          name_(name),
          separator_(separator),
          collector_(collector) {}

    TableLayout find() {
        const std::size_t width = header_.empty() ? data_[0].cells.size() : header_.size();
        for (std::size_t column = 0; column < width; ++column) values_.push_back(column);
        if (width > 1) {
            take_named_columns();
            take_text_columns();
        }
        if (values_.empty()) fail("{}:{}: no column holds values", name_, data_[0].line);
        layout_.first_line = data_[0].line;
        layout_.row_is_point = row_is_point();
        if (layout_.row_is_point) {
            choose_coordinates();
        } else {
            if (!layout_.label) place_label();
            if (has_numbered_names()) keep_numbered_columns();
        }
        if (!header_.empty() && values_.size() > 1 && !has_x_and_y()) follow_earlier_columns();
        if (layout_.row_is_point || !header_.empty()) {
            layout_.width = width;
            layout_.values = values_;
        } else if (layout_.label > 0U) {
            layout_.label.reset();
            layout_.label_from_end = data_[0].trailing;
        }
        return layout_;
    }

private:
    std::size_t take(std::size_t column) {
        std::erase(values_, column);
        return column;
    }

    std::optional<std::size_t> find_role(ColumnRole role) const {
        const auto found = std::ranges::find(roles_, role);
        return found == roles_.end() ? std::nullopt : std::optional<std::size_t>(found - roles_.begin());
    }

    std::optional<std::size_t> take_role(ColumnRole role) {
        const auto column = find_role(role);
        std::erase_if(values_, [&](std::size_t other) { return !roles_.empty() && roles_[other] == role; });
        return column;
    }

    std::string_view cell(std::size_t row, std::size_t column) const {
        return column < data_[row].cells.size() ? std::string_view(data_[row].cells[column]) : "";
    }

    /// Text in one row and a number in another is a fault of that cell, for the reader to report.
    bool holds_text(std::size_t column) const {
        return is_text_cell(cell(0, column)) && !is_number_cell(cell(data_.size() - 1, column));
    }

    std::optional<LabelColumn> label_column() const {
        const auto asked = collector_.options().label_column;
        return !asked && has_ucr_name(collector_.path()) ? LabelColumn::first : asked;
    }

    bool has_numbered_names() const {
        if (header_.empty()) return false;
        const std::size_t count = std::ranges::count_if(
            values_, [&](std::size_t column) { return NumberedName(header_[column]).number.has_value(); });
        return 2 * count > values_.size();
    }

    bool has_x_and_y() const { return find_role(ColumnRole::x) && find_role(ColumnRole::y); }

    void take_named_columns() {
        for (const std::string& name : header_) roles_.push_back(role_of(name));
        if (std::ranges::count(roles_, ColumnRole::label) > 1)
            fail("{}: more than one column is named like a label", name_);
        layout_.label = take_role(ColumnRole::label);
        layout_.id = take_role(ColumnRole::id);
        layout_.time = take_role(ColumnRole::time);
        layout_.stroke = take_role(ColumnRole::stroke);
        // pandas and R put row numbers first, under no name. Other nameless columns that are empty only space the
        // table.
        std::erase_if(values_, [&](std::size_t column) {
            if (roles_.empty() || roles_[column] != ColumnRole::row_number) return false;
            return column == 0 ? !holds_text(0) : !header_[column].empty() || cell(0, column).empty();
        });
    }

    void take_text_columns() {
        if (values_.empty() || has_x_and_y()) return;
        if (!layout_.time && is_date_cell(cell(0, values_[0])) && label_column() != LabelColumn::first) {
            layout_.time = take(values_[0]);
        }
        if (!layout_.label && !layout_.time && values_.size() > 1) take_text_label();
        if (header_.empty()) return;
        std::erase_if(values_, [&](std::size_t column) {
            const bool unused = data_.size() > 1 && holds_text(column);
            if (unused) note_unused(column);
            return unused;
        });
    }

    void take_text_label() {
        const bool text_first = is_text_cell(cell(0, values_[0]));
        if (text_first && (header_.empty() || has_numbered_names() || holds_text(values_[0]))) {
            layout_.label = take(values_[0]);
        } else if (holds_text(values_.back()) && label_column() != LabelColumn::first) {
            if (!header_.empty() && !label_column()) {
                fail("{}: the last column, {}, is text; give --label-column last if it holds the labels, or none",
                     name_, excerpt(header_[values_.back()]));
            }
            if (!header_.empty() && label_column() == LabelColumn::none) return;
            if (!label_column()) collector_.note("the last column is text, so it is read as the labels");
            layout_.label = take(values_.back());
        }
    }

    bool row_is_point() const {
        const bool id_repeats = layout_.id && data_.size() > 1 && cell(0, *layout_.id) == cell(1, *layout_.id);
        if (has_x_and_y() || layout_.stroke || id_repeats) return true;
        if (layout_.time) return !layout_.label || !has_numbered_names();
        if (layout_.id) return values_.size() == 1;
        if (layout_.label) return false;
        if (values_.size() == 1) return true;
        if (label_column().value_or(LabelColumn::none) != LabelColumn::none) return false;
        if (collector_.options().dimensions == values_.size()) return true;
        return !label_column() && !header_.empty() && !has_numbered_names();
    }

    void choose_coordinates() {
        if (layout_.label && !layout_.id)
            collector_.note("there is no id column, so a series ends where the label changes");
        const auto x = find_role(ColumnRole::x);
        const auto y = find_role(ColumnRole::y);
        if (!x || !y) {
            if (values_.size() > 1 && !collector_.options().dimensions) {
                collector_.note(fmt::format("each row is read as a point of {} dimensions", values_.size()));
            }
            return;
        }
        std::vector<std::size_t> coordinates{take(*x), take(*y)};
        if (const auto z = find_role(ColumnRole::z)) coordinates.push_back(take(*z));
        for (const std::size_t column : values_) note_unused(column);
        values_ = coordinates;
        layout_.is_sketch = values_.size() == 2;
    }

    void place_label() {
        if (!label_column()) {
            fail(
                "{}: cannot tell which column holds the labels; give --label-column first, last or none (if each row "
                "is one point, --dimensions {}{})",
                name_, values_.size(),
                values_.size() == 2 && separator_ == ',' ? "; if the commas mark decimals, write points" : "");
        }
        if (label_column() == LabelColumn::first) layout_.label = take(values_.front());
        if (label_column() == LabelColumn::last) layout_.label = take(values_.back());
    }

    /// Among t1, t2 and t3, a column such as "subject" is no point of the series.
    void keep_numbered_columns() {
        std::erase_if(values_, [&](std::size_t column) {
            const bool unused = !NumberedName(header_[column]).number;
            if (unused) note_unused(column);
            return unused;
        });
        order_by_number();
    }

    /// Columns t1, t10, t2, as sorting by name leaves them, are read in the order of their numbers.
    void order_by_number() {
        std::map<std::uint64_t, std::size_t> columns;
        for (const std::size_t column : values_) {
            const NumberedName name(header_[column]);
            if (!name.number || name.stem.empty() || name.stem != NumberedName(header_[values_[0]]).stem) return;
            if (!columns.emplace(*name.number, column).second) return;
        }
        values_.clear();
        for (const auto& [number, column] : columns) values_.push_back(column);
        if (!std::ranges::is_sorted(values_)) collector_.note("the columns are read in the order of their numbers");
    }

    /// Columns ay, ax are read as ax, ay after a table that has them so.
    void follow_earlier_columns() {
        std::vector<std::string> names;
        for (const std::size_t column : values_) names.push_back(name_key(header_[column]));
        const std::vector<std::string>& earlier = collector_.settle_columns(names);
        if (earlier == names || earlier.size() != names.size()) return;
        std::multimap<std::string_view, std::size_t> columns;
        for (std::size_t i = 0; i < names.size(); ++i) columns.emplace(names[i], values_[i]);
        std::vector<std::size_t> ordered;
        for (const std::string& name : earlier) {
            const auto found = columns.lower_bound(name);
            if (found == columns.end() || found->first != name) {
                return collector_.note(fmt::format(
                    "has no column {}, as an earlier table has, so columns are matched by position", excerpt(name)));
            }
            ordered.push_back(columns.extract(found).mapped());
        }
        values_ = std::move(ordered);
        collector_.note("the columns are read in the order that an earlier table has them");
    }

    void note_unused(std::size_t column) const {
        collector_.note(fmt::format("column {} is not used", excerpt(header_[column])));
    }

    std::vector<std::string> header_;
    std::vector<HeadRow> data_;
    const std::string& name_;
    char separator_;
    Collector& collector_;
    std::vector<ColumnRole> roles_;
    std::vector<std::size_t> values_;
    TableLayout layout_;
};

}  // namespace

TableLayout find_table_layout(LineReader& lines, TableReader::Dialect dialect, Collector& collector) {
    return LayoutFinder(read_table_head(lines, dialect, collector), lines.name(), dialect.separator, collector).find();
}

}  // namespace sketchwarp
