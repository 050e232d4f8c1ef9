// Wide tables, in which a row is a series. They are streamed.
#include <algorithm>
#include <map>
#include <unordered_set>

#include "io/series/tables/layout.hpp"
#include "io/series/times.hpp"
#include "io/table_reader.hpp"
#include "sketchwarp/labels.hpp"

namespace sketchwarp {
namespace {

class SeriesRowReader {
public:
    SeriesRowReader(SeriesTable& table, const Layout& layout, Collector& collector)
        : table_(table), layout_(layout), collector_(collector), label_(layout.first_with(ColumnRole::label)) {
        if (label_) label_place_ = label_ == 0U ? LabelColumn::first : LabelColumn::last;
        if (table.has_header || !layout.ids.empty()) choose_columns();
    }

    void read() {
        while (!collector_.full() && table_.next()) {
            record_.line = table_.line();
            if (!read_plain_row()) values_.empty() ? read_bare_row() : read_named_columns();
            if (collector_.count() == 0) first_width_ = width_;
            if (width_ != first_width_) ++other_widths_;
            if (is_total(record_.label) || is_total(record_.id)) ++totals_;
            collector_.add(record_);
        }
        if (!collector_.full()) check_last_row();
    }

private:
    void choose_columns() {
        account_for_keys(table_, layout_, collector_);
        for (std::size_t column = 0; column < table_.columns.size(); ++column) {
            const ColumnRole role = layout_.roles[column];
            if (role != ColumnRole::value && role != ColumnRole::counter && role != ColumnRole::clock) continue;
            const std::string& name = table_.columns[column];
            const bool is_spare = table_.holds_text(column) || (name.empty() && table_.first_row[column].empty()) ||
                                  role == ColumnRole::clock || (role == ColumnRole::counter && column == 0);
            const bool is_point = layout_.is_numbered ? as_numbered(name).has_value() : !is_spare;
            is_point ? values_.push_back(column)
                     : collector_.account_for(table_.title(column), "left out, as no point of a series");
        }
        if (values_.empty()) fail("{}: no column holds values", table_.name);
        if (layout_.is_numbered && table_.has_header) order_by_number();
        if (record_.dimensions == 1 && table_.has_header) {
            std::vector<std::string> names;
            for (const std::size_t column : values_) names.push_back(table_.columns[column]);
            const Positions columns = values_;
            std::ranges::transform(collector_.name_points(names), values_.begin(),
                                   [&](std::size_t i) { return columns[i]; });
        }
        for (const std::size_t column : values_) cells_[column].wanted = TableCell::Wanted::as_number;
        is_plain_ = std::ranges::is_sorted(values_) && values_.size() + (label_ ? 1 : 0) == table_.columns.size() &&
                    (label_.value_or(0) == 0 || label_ == values_.size()) && layout_.ids.empty();
    }

    /// Columns t1, t10, t2 are read in the order of their numbers, which are the times of the points. Where x1, x2, y1,
    /// y2 have the same numbers, each stem is a channel.
    void order_by_number() {
        std::vector<std::string> stems;
        std::map<std::pair<double, std::size_t>, std::size_t> columns;
        const std::vector<double> numbers = numbers_of_names();
        for (std::size_t i = 0; i < values_.size(); ++i) {
            const std::string stem = as_numbered(table_.columns[values_[i]])->stem;
            const std::size_t channel = std::ranges::find(stems, stem) - stems.begin();
            if (channel == stems.size()) stems.push_back(stem);
            columns.try_emplace({numbers[i], channel}, values_[i]);
        }
        std::vector<double> times;
        for (const auto& [place, column] : columns) {
            if (times.empty() || times.back() != place.first) times.push_back(place.first);
        }
        if (columns.size() < values_.size() || times.size() * stems.size() != values_.size() || times.size() == 1)
            return;
        std::ranges::transform(columns, values_.begin(), [](const auto& entry) { return entry.second; });
        if (collector_.options().dimensions.value_or(stems.size()) != stems.size()) return;
        record_.dimensions = stems.size();
        record_.times = std::move(times);
        if (stems.size() == 1) return;
        std::vector<Channel> channels;
        channels.reserve(stems.size());
        for (const std::string& stem : stems) channels.push_back({stem});
        const Positions order = collector_.name_channels(channels);
        for (auto point = values_.begin(); point != values_.end(); point += std::ssize(stems)) {
            const Positions columns_of_point(point, point + std::ssize(stems));
            std::ranges::transform(order, point, [&](std::size_t channel) { return columns_of_point[channel]; });
        }
    }

    std::vector<double> numbers_of_names() const {
        TimeColumn times(collector_.options().dates);
        for (const std::size_t column : values_) {
            const std::string& name = table_.columns[column];
            if (!is_time_cell(name) || !times.add(name)) times.add(as_numbered(name)->number);
        }
        if (times.is_ambiguous(collector_.options().missing == Missing::interpolate))
            fail("{}: the dates of the header can be read in two ways; give --dates dmy, mdy or ymd", table_.name);
        return std::move(times).take();
    }

    bool read_plain_row() {
        if (!is_plain_ || !table_.read_plain_row(label_place_, record_)) return false;
        width_ = record_.values.size() + (label_ ? 1 : 0);
        return values_.empty() || width_ == table_.columns.size();
    }

    /// Without a header, rows may differ in length.
    void read_bare_row() {
        for (TableCell& cell : cells_)
            cell.wanted =
                &cell == cells_.data() && label_ == 0U ? TableCell::Wanted::as_text : TableCell::Wanted::as_number;
        width_ = table_.read_cells(cells_);
        const std::size_t end = width_ - (label_place_ == LabelColumn::last ? 1 : 0);
        record_.values.clear();
        for (std::size_t column = label_ == 0U ? 1 : 0; column < end; ++column) add_value(column);
        if (label_ > 0U) {
            cells_[end].wanted = TableCell::Wanted::as_text;
            table_.read_cells(cells_);
            if (cells_[end].text.empty()) table_.fail_at(record_.line, "the label in the last column is missing");
        }
        if (label_) record_.label = with_decimal_point(cells_[label_ == 0U ? 0 : end].text);
    }

    void read_named_columns() {
        width_ = table_.read_columns(cells_);
        if (label_ >= width_) table_.fail_at(record_.line, "the row stops before its label");
        record_.values.clear();
        for (const std::size_t column : values_) add_value(column);
        if (label_) record_.label = with_decimal_point(cells_[*label_].text);
        record_.id.clear();
        for (const std::size_t column : layout_.ids)
            (record_.id += column == layout_.ids[0] ? "" : "/") += canonical_label(cells_[column].text);
        if (layout_.ids.empty() || ids_may_repeat_ || ids_.insert(record_.id).second) return;
        table_.fail_at(record_.line, "id {} comes again; give --rows points or series to say what a row is",
                       excerpt(record_.id));
    }

    void add_value(std::size_t column) {
        const TableCell& cell = cells_[column];
        if (!cell.text.empty())
            table_.fail_at(record_.line, "{} in column {} is not a number", excerpt(cell.text), column + 1);
        record_.values.push_back(cell.number);
    }

    /// Series may differ in length, but a lone short row at the end was probably cut off.
    void check_last_row() const {
        if (totals_ == 1 && (is_total(record_.label) || is_total(record_.id)) && collector_.count() > 1)
            table_.fail_at(record_.line, "the last row is a total, not a series; remove it");
        if (other_widths_ != 1 || width_ >= first_width_) return;
        constexpr std::size_t widest_typed_by_hand = 16;
        if (collector_.count() == 2 && first_width_ <= widest_typed_by_hand) return;
        const std::string cause = fmt::format("the last row has {} cells and the others {}", width_, first_width_);
        if (table_.lacks_line_end())
            table_.fail_at(record_.line, "the file is truncated: {} (if the row is whole, end the line)", cause);
        collector_.note(cause);
    }

    SeriesTable& table_;
    const Layout& layout_;
    Collector& collector_;
    std::optional<std::size_t> label_;
    LabelColumn label_place_ = LabelColumn::none;
    /// The columns of the points, in order. Empty if every cell but the label is one.
    Positions values_;
    /// Whether a row is its values in order, with at most a label before or after them.
    bool is_plain_ = true;
    bool ids_may_repeat_ = collector_.options().rows ||
                           (layout_.is_numbered && std::ranges::all_of(layout_.ids, [this](std::size_t column) {
                                return names_a_source(table_.columns[column]);
                            }));
    std::unordered_set<std::string> ids_;
    std::vector<TableCell> cells_ = std::vector(table_.columns.size(), TableCell{TableCell::Wanted::as_text});
    Record record_;
    std::size_t width_ = 0;
    std::size_t first_width_ = 0;
    std::size_t other_widths_ = 0;
    std::size_t totals_ = 0;
};

}  // namespace

void read_series_rows(SeriesTable& table, const Layout& layout, Collector& collector) {
    SeriesRowReader(table, layout, collector).read();
}

}  // namespace sketchwarp
