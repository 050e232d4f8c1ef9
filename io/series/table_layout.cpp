#include "io/series/table_layout.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/text.hpp"
#include "io/series/file_names.hpp"

namespace sketchwarp {
namespace {

using Names = TableReader::Names;

const Names label_names{"label", "labels", "class", "classlabel", "classval", "target", "word", "category"};
const Names id_names{"id", "seriesid", "sketchid", "drawingid", "keyid", "caseid", "series", "sketch", "drawing"};
const Names time_names{"time", "t", "timestamp", "date", "datetime", "times", "timems", "step", "frame", "point"};
const Names stroke_names{"stroke", "strokeid", "strokeindex", "strokestart", "startsstroke", "startsastroke"};
const Names row_number_names{"", "index", "unnamed0"};

constexpr std::size_t max_title_rows = 100;

bool is_among(std::string_view name, Names names) { return std::ranges::count(names, name_key(name)) > 0; }

bool is_number(std::string_view cell) { return parse_decimal(cell).has_value(); }

bool is_text(std::string_view cell) { return !is_number(cell) && !is_missing_value(cell); }

/// Such as 2024-05, 31/05/2024 or 12:30.
bool is_date(std::string_view cell) {
    constexpr std::string_view date_letters = "0123456789-/:. TZ+";
    return cell.size() >= 5 && cell.find_first_of(date_letters.substr(0, 10)) == 0 && !is_number(cell) &&
           cell.find_first_not_of(date_letters) == std::string_view::npos;
}

/// One of the first rows of a table.
struct Row {
    std::size_t line = 0;
    std::vector<std::string> cells;
    /// The empty cells that were dropped from its end.
    std::size_t trailing = 0;
    std::size_t numbers = 0;
    std::size_t texts = 0;

    /// As in "label,0,1,2", or the ",0,1,2" that pandas writes.
    bool names_columns() const {
        const auto is_known = [](const std::string& cell) {
            return is_among(cell, {"label", "class", "target", "id"});
        };
        if (cells.size() < 3 || !(cells[0].empty() || is_known(cells[0]) || is_known(cells.back()))) return false;
        std::vector<std::string> numbered;
        std::ranges::copy_if(cells, std::back_inserter(numbered), is_number);
        if (numbered.size() < 2 || (numbered[0] != "0" && numbered[0] != "1")) return false;
        const std::size_t first = numbered[0] == "1" ? 1 : 0;
        for (std::size_t i = 0; i < numbered.size(); ++i) {
            if (numbered[i] != std::to_string(first + i)) return false;
        }
        return true;
    }

    bool is_data() const {
        if (texts == 0 && numbers == 0) return true;
        return numbers > 0 && (texts <= numbers || is_number(cells.back())) && !names_columns();
    }

    /// "Exported,2024" may be a line of the title or a series of one point.
    bool is_key_and_value() const { return cells.size() == 2 && texts == 1 && is_text(cells[0]) && !is_date(cells[0]); }
};

Row current_row(TableReader& table) {
    Row row{.line = table.line(), .cells = {table.cells().begin(), table.cells().end()}};
    for (; row.cells.size() > 1 && row.cells.back().empty(); row.cells.pop_back()) ++row.trailing;
    row.numbers = std::ranges::count_if(row.cells, is_number);
    row.texts = std::ranges::count_if(row.cells, is_text);
    return row;
}

/// The header, if there is one, and the first row or two of data.
struct Head {
    std::vector<std::string> header;
    std::vector<Row> data;
};

/// The lowest of the rows above the data that names a known column, or else that is as wide as the data.
std::vector<std::string> choose_header(std::span<const Row> above, const Row& data) {
    const auto is_known = [](const std::string& name) {
        return is_label_name(name) || is_among(name, id_names) || is_among(name, {"x", "time"});
    };
    const Row* widest = nullptr;
    for (auto row = above.rbegin(); row != above.rend(); ++row) {
        if (row->is_data()) continue;
        const bool covers = row->cells.size() >= data.cells.size();
        if (std::ranges::any_of(row->cells, is_known) && (covers || row->cells.size() > 1)) return row->cells;
        if (covers && widest == nullptr) widest = &*row;
    }
    return widest == nullptr ? std::vector<std::string>{} : widest->cells;
}

Head read_head(LineReader& lines, TableReader::Dialect dialect) {
    const LineReader::Lookahead ahead(lines);
    TableReader table(lines, dialect);
    std::vector<Row> rows;
    std::size_t first = 0;  // Of the rows that may be data.
    std::size_t certain = 0;
    while (certain < 2 && rows.size() < max_title_rows && table.next()) {
        if (certain > 0 && is_comment_row(table)) continue;
        const Row& row = rows.emplace_back(current_row(table));
        if (certain > 0 || (row.is_data() && !row.is_key_and_value() && !is_comment_row(table))) {
            ++certain;
        } else if (!row.is_data() || is_comment_row(table)) {
            first = rows.size();
        }
    }
    if (first == rows.size()) fail("{}: holds no rows of numbers", lines.name());
    if (certain > 0 && !is_text(rows[rows.size() - certain].cells[0])) first = rows.size() - certain;
    Head head{.header = choose_header(std::span(rows).first(first), rows[first]),
              .data = {rows.begin() + first, rows.end()}};
    // Words over a column of numbers, or over values that only spaces part, are more likely a title.
    const bool spaced_title = dialect.separator == ' ' && head.header.size() > head.data[0].cells.size();
    if (spaced_title) head.header.clear();
    return head;
}

std::optional<std::size_t> find_column(const std::vector<std::string>& header, Names names) {
    for (const std::string_view name : names) {
        const auto found = std::ranges::find(header, name, name_key);
        if (found != header.end()) return found - header.begin();
    }
    return std::nullopt;
}

/// Whether most names end in a number, as in t1, t2, t3.
bool is_numbered(const std::vector<std::string>& header) {
    const std::size_t count = std::ranges::count_if(
        header, [](const std::string& name) { return !name.empty() && name.back() >= '0' && name.back() <= '9'; });
    return 2 * count > header.size();
}

class LayoutFinder {
public:
    LayoutFinder(Head head, const LineReader& lines, const Collector& collector)
        : header_(std::move(head.header)), data_(std::move(head.data)), lines_(lines), collector_(collector) {}

    TableLayout find() {
        layout_.first_line = first().line;
        layout_.header_width = header_.size();
        find_named_columns();
        find_text_columns();
        layout_.row_is_point = row_is_point();
        if (layout_.row_is_point) {
            find_coordinates();
        } else if (!layout_.label && !layout_.label_from_end) {
            place_label();
        }
        return layout_;
    }

private:
    const Row& first() const { return data_.front(); }
    std::size_t width() const { return header_.empty() ? first().cells.size() : header_.size(); }

    std::vector<std::size_t> value_columns() const {
        std::vector<std::size_t> columns;
        for (std::size_t column = 0; column < width(); ++column) {
            if (layout_.holds_value(column)) columns.push_back(column);
        }
        return columns;
    }

    void find_named_columns() {
        layout_.label = find_column(header_, label_names);
        layout_.id = find_column(header_, id_names);
        layout_.time = find_column(header_, time_names);
        layout_.stroke = find_column(header_, stroke_names);
        if (header_.size() > 1 && is_among(header_[0], row_number_names) && !is_text(first().cells[0])) {
            layout_.row_number = 0;
        }
        x_ = find_column(header_, {"x"});
        y_ = find_column(header_, {"y"});
        if (width() == 1) layout_.label = layout_.id = layout_.time = layout_.stroke = std::nullopt;
    }

    void find_text_columns() {
        const std::vector<std::string>& cells = first().cells;
        if (cells.size() == 1) return;
        if (layout_.holds_value(0) && !layout_.time && is_date(cells[0]) && !first_by_convention()) layout_.time = 0;
        if (layout_.label || (x_ && y_)) return;
        const std::vector<std::size_t> columns = value_columns();
        if (columns.empty() || columns[0] >= cells.size()) return;
        if (is_text(cells[columns[0]])) {
            layout_.label = columns[0];
        } else if (is_text(cells.back()) && layout_.holds_value(cells.size() - 1) && !first_by_convention()) {
            label_last();
            collector_.note("the last column is text, so it is read as the labels");
        }
    }

    bool first_by_convention() const {
        const auto asked = collector_.options().label_column;
        return asked ? asked == LabelColumn::first : has_ucr_name(collector_.path());
    }

    bool id_repeats() const {
        const std::size_t id = layout_.id.value_or(width());
        return data_.size() > 1 && id < std::min(data_[0].cells.size(), data_[1].cells.size()) &&
               data_[0].cells[id] == data_[1].cells[id];
    }

    bool row_is_point() const {
        if ((x_ && y_) || layout_.stroke || id_repeats()) return true;
        const std::size_t values = value_columns().size();
        if (layout_.time) return layout_.id || !layout_.label || !is_numbered(header_);
        if (layout_.id) return values == 1;
        if (layout_.label || layout_.label_from_end) return false;
        if (values == 1) return true;
        const ReadOptions& options = collector_.options();
        const bool no_label = options.label_column ? options.label_column == LabelColumn::none : !first_by_convention();
        if (no_label && options.dimensions == values) return true;
        return no_label && !options.label_column && !header_.empty() && !is_numbered(header_);
    }

    void find_coordinates() {
        std::vector<std::size_t>& coordinates = layout_.coordinates;
        if (!x_ || !y_) {
            coordinates = value_columns();
            if (coordinates.empty()) fail("{}:{}: no column holds values", lines_.name(), first().line);
            if (coordinates.size() > 1 && !layout_.id && !collector_.options().dimensions) {
                collector_.note(fmt::format("each row is read as a point of {} dimensions", coordinates.size()));
            }
            return;
        }
        coordinates = {*x_, *y_};
        if (const auto z = find_column(header_, {"z"})) coordinates.push_back(*z);
        layout_.is_sketch = coordinates.size() == 2;
        for (const std::size_t column : value_columns()) {
            if (std::ranges::count(coordinates, column) == 0 && !header_[column].empty()) {
                collector_.note(fmt::format("column {} is not used", excerpt(header_[column])));
            }
        }
    }

    void label_last() {
        if (header_.empty()) {
            layout_.label_from_end = first().trailing;
        } else {
            layout_.label = value_columns().back();
        }
    }

    void place_label() {
        const auto asked = collector_.options().label_column;
        const std::vector<std::size_t> columns = value_columns();
        if (columns.empty()) fail("{}:{}: no column holds values", lines_.name(), first().line);
        if (first_by_convention()) {
            layout_.label = columns.front();
        } else if (asked == LabelColumn::last) {
            label_last();
        } else if (!asked) {
            fail(
                "{}: cannot tell which column holds the labels; give --label-column first, last or none (or, if each "
                "row is one point, --dimensions {})",
                lines_.name(), columns.size());
        }
    }

    std::vector<std::string> header_;
    std::vector<Row> data_;
    const LineReader& lines_;
    const Collector& collector_;
    TableLayout layout_;
    std::optional<std::size_t> x_;
    std::optional<std::size_t> y_;
};

}  // namespace

TableLayout find_table_layout(LineReader& lines, TableReader::Dialect dialect, const Collector& collector) {
    return LayoutFinder(read_head(lines, dialect), lines, collector).find();
}

bool is_missing_value(std::string_view cell) {
    const Names spellings{"", "?", "na", "n/a", "#n/a", "null"};
    return cell.size() <= 4 && std::ranges::count(spellings, lower_case(cell)) > 0;
}

bool is_label_name(std::string_view name) { return is_among(name, label_names); }

bool is_comment_row(TableReader& table) {
    if (!table.text(0).starts_with('#') || is_missing_value(table.text(0))) return false;
    return table.cells().size() == 1 || std::ranges::any_of(table.cells().subspan(1), is_text);
}

}  // namespace sketchwarp
