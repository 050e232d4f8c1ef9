// Tables of series: UCR files, and CSV with a row for each series or for each point.
#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_set>
#include <utility>

#include "core/text.hpp"
#include "io/series/cells.hpp"
#include "io/series/readers.hpp"
#include "io/series/table_layout.hpp"

namespace sketchwarp {
namespace {

bool is_total(std::string_view cell) { return cell.size() >= 5 && cell[0] > '9' && name_key(cell) == "total"; }

/// What both layouts share: the rows that hold data, and their cells as values and labels.
class DataRows {
public:
    DataRows(LineReader& lines, Collector& collector)
        : table(lines), layout(find_table_layout(lines, table.dialect(), collector)) {}

    bool next() {
        while (table.next()) {
            if (table.line() >= layout.first_line) return true;
        }
        return false;
    }

    double value(std::size_t column) {
        const std::string_view cell = table.text(column);
        if (const auto number = table.parse_number(cell)) return *number;
        if (!is_missing_value(cell)) table.fail("{} in column {} is not a number", excerpt(cell), column + 1);
        return NAN;
    }

    /// A number gets a decimal point in place of a comma.
    void set_label(std::string& label, std::string_view cell) {
        label = cell;
        if (cell.find(',') != std::string_view::npos && table.parse_number(cell)) std::ranges::replace(label, ',', '.');
    }

    void require_at_most(std::size_t width) {
        const auto cells = table.cells();
        if (cells.size() <= width || std::ranges::all_of(cells.subspan(width), &std::string_view::empty)) return;
        table.fail("the row has {} cells, but the table has {} columns{}", cells.size(), width,
                   table.dialect().separator == ',' ? "; decimal commas need semicolons between the cells" : "");
    }

    TableReader table;
    const TableLayout layout;
};

class SeriesRowReader {
public:
    SeriesRowReader(DataRows& rows, const LineReader& lines, Collector& collector)
        : rows_(rows), layout_(rows.layout), lines_(lines), collector_(collector) {}

    void read() {
        while (!collector_.full() && rows_.next()) {
            if (!read_plain_row()) {
                if (is_comment_row(rows_.table)) continue;
                read_any_row();
            }
            record_.line = rows_.table.line();
            if (collector_.count() == 0) first_width_ = width_;
            if (width_ != first_width_) ++other_widths_;
            if (is_total(record_.label)) ++totals_;
            collector_.add(record_);
        }
        if (!collector_.full()) check_last_row();
    }

private:
    /// Whether a row is its values in order, with at most a label before or after them.
    bool has_plain_layout() const {
        if (!layout_.width) return layout_.label_from_end.value_or(0) == 0;
        return std::ranges::is_sorted(layout_.values) &&
               layout_.values.size() + (layout_.label ? 1 : 0) == layout_.width &&
               (layout_.label.value_or(0) == 0 || layout_.label == layout_.values.size());
    }

    bool read_plain_row() {
        const bool label_first = layout_.label == 0U;
        std::string_view label;
        if (!plain_ || !rows_.table.plain_numbers(record_.values, label_first ? &label : nullptr)) return false;
        width_ = record_.values.size() + (label_first ? 1 : 0);
        if (layout_.label > 0U || layout_.label_from_end) {
            label = rows_.table.last_text();
            record_.values.pop_back();
        }
        rows_.set_label(record_.label, label);
        return width_ == layout_.width.value_or(width_);
    }

    void read_any_row() {
        width_ = rows_.table.cells().size();
        std::optional<std::size_t> label = layout_.label;
        record_.values.clear();
        if (layout_.width) {
            rows_.require_at_most(*layout_.width);
            if (label >= width_) rows_.table.fail("the row stops before its label{}", lines_.truncation_hint());
            for (const std::size_t column : layout_.values) record_.values.push_back(rows_.value(column));
        } else {
            std::size_t end = width_;
            if (layout_.label_from_end) {
                label = end -= std::min(end, *layout_.label_from_end + 1);
                rows_.require_at_most(end + 1);
                if (rows_.table.text(end).empty()) rows_.table.fail("the label in the last column is missing");
            }
            for (std::size_t column = layout_.label ? 1 : 0; column < end; ++column) {
                record_.values.push_back(rows_.value(column));
            }
        }
        rows_.set_label(record_.label, label ? rows_.table.text(*label) : "");
    }

    /// Series may differ in length, but a lone short row at the end was probably cut off.
    void check_last_row() const {
        if (totals_ == 1 && is_total(record_.label) && collector_.count() > 1) {
            fail("{}:{}: the last row is a total, not a series; remove it", lines_.name(), record_.line);
        }
        if (other_widths_ != 1 || width_ >= first_width_) return;
        constexpr std::size_t widest_typed_by_hand = 16;
        if (collector_.count() == 2 && first_width_ <= widest_typed_by_hand) return;
        const std::string cause = fmt::format("the last row has {} cells and the others {}", width_, first_width_);
        if (lines_.lacks_line_end()) {
            lines_.fail("the file is truncated: {} (if the row is whole, end the line)", cause);
        }
        collector_.note(cause);
    }

    DataRows& rows_;
    const TableLayout& layout_;
    const LineReader& lines_;
    Collector& collector_;
    Record record_;
    bool plain_ = has_plain_layout();
    std::size_t width_ = 0;
    std::size_t first_width_ = 0;
    std::size_t other_widths_ = 0;
    std::size_t totals_ = 0;
};

/// A stroke column numbers the strokes (0 0 1 1 2), or flags their first points (1 0 1 0 1).
void mark_stroke_starts(const std::vector<double>& column, std::vector<std::uint8_t>& starts) {
    const bool flags = !std::ranges::is_sorted(column) &&
                       std::ranges::all_of(column, [](double value) { return value == 0 || value == 1; });
    starts.resize(column.size());
    for (std::size_t i = 0; i < column.size(); ++i) {
        starts[i] = i == 0 || (flags ? column[i] == 1 : column[i] != column[i - 1]) ? 1 : 0;
    }
}

class PointRowReader {
public:
    PointRowReader(DataRows& rows, Collector& collector)
        : rows_(rows), table_(rows.table), layout_(rows.layout), collector_(collector) {
        record_.dimensions = layout_.values.size();
        record_.kind = layout_.is_sketch ? Dataset::Kind::sketches : Dataset::Kind::series;
    }

    void read() {
        while (rows_.next()) {
            if (is_comment_row(table_)) continue;
            rows_.require_at_most(layout_.width.value_or(0));
            if (layout_.label != 0U && is_total(table_.text(0)))
                table_.fail("the row is a total, not a point; remove it");
            if (record_.values.empty() || starts_series()) {
                finish_series();
                if (collector_.full()) return;
                start_series();
            }
            add_point();
        }
        finish_series();
    }

private:
    std::string_view text(std::optional<std::size_t> column) { return column ? table_.text(*column) : ""; }

    /// Without ids, a change of label parts the series. An empty cell repeats the one above.
    bool starts_series() {
        const std::string_view key = text(layout_.id ? layout_.id : layout_.label);
        return !key.empty() && key != key_ && canonical_label(key) != canonical_label(key_);
    }

    void start_series() {
        key_ = text(layout_.id ? layout_.id : layout_.label);

        if (layout_.id && !seen_ids_.insert(key_).second) {
            table_.fail("id {} comes again after another; the rows of a series must be together", excerpt(key_));
        }
        record_.line = table_.line();
        written_label_ = text(layout_.label);
        rows_.set_label(record_.label, written_label_);
        last_time_ = -std::numeric_limits<double>::infinity();
    }

    void add_point() {
        const std::string_view label = text(layout_.label);
        if (!label.empty() && label != written_label_ && canonical_label(label) != canonical_label(written_label_)) {
            table_.fail("id {} has the label {} here and {} above", excerpt(key_), excerpt(label),
                        excerpt(written_label_));
        }
        if (table_.cells().size() <= std::ranges::max(layout_.values)) {
            table_.fail("the row stops before its last coordinate, in column {}", std::ranges::max(layout_.values) + 1);
        }
        for (const std::size_t column : layout_.values) record_.values.push_back(rows_.value(column));
        if (layout_.stroke) strokes_.push_back(table_.number(*layout_.stroke));
        if (layout_.time) check_time(parse_double(text(layout_.time)).value_or(last_time_));
    }

    void check_time(double time) {
        if (time < last_time_ && !std::exchange(noted_disorder_, true)) {
            collector_.note(fmt::format("time runs backwards at line {}; points keep the file's order", table_.line()));
        }
        last_time_ = time;
    }

    void finish_series() {
        if (record_.values.empty()) return;
        mark_stroke_starts(strokes_, record_.stroke_starts);
        collector_.add(record_);
        record_.values.clear();
        strokes_.clear();
    }

    DataRows& rows_;
    TableReader& table_;
    const TableLayout& layout_;
    Collector& collector_;
    Record record_;
    std::string key_;
    std::string written_label_;
    std::vector<double> strokes_;
    std::unordered_set<std::string> seen_ids_;
    double last_time_ = 0;
    bool noted_disorder_ = false;
};

}  // namespace

void read_table(LineReader& lines, Collector& collector) {
    DataRows rows(lines, collector);
    if (rows.layout.row_is_point) {
        PointRowReader(rows, collector).read();
    } else {
        SeriesRowReader(rows, lines, collector).read();
    }
    rows.table.finish();
}

}  // namespace sketchwarp
