// A table of series in a text file.
#include <algorithm>

#include "io/series/readers.hpp"
#include "io/series/tables/head.hpp"
#include "io/series/tables/table.hpp"

namespace sketchwarp {
namespace {

class FileTable final : public SeriesTable {
public:
    FileTable(LineReader& lines, const Collector& collector) : lines_(lines), reader_(lines) {
        TableHead head = read_table_head(lines, reader_.dialect(), collector);
        name = lines.name();
        has_header = !head.header.empty();
        has_one_row = head.data.size() == 1;
        columns = std::move(head.header);
        first_row = head.data[0].cells;
        second_row = head.data[has_one_row ? 0 : 1].cells;
        // Without a header, the empty cells that end the first row are gaps as far as the next rows have values there.
        const std::size_t widest = is_text_cell(first_row.back()) ? 0 : first_row.size() + head.data[0].padding;
        for (const HeadRow& row : head.data)
            first_row.resize(std::max(first_row.size(), std::min(row.cells.size(), widest)));
        while (!has_header && columns.size() < first_row.size()) columns.push_back(std::to_string(columns.size() + 1));
        first_row.resize(columns.size());
        second_row.resize(columns.size());
        first_line_ = head.data[0].line;
        padding_ = has_header ? 0 : head.data[0].padding;
    }

    bool next() override {
        empty_rows_above_ = 0;
        while (reader_.next()) {
            if (line() < first_line_) continue;
            empty_rows_above_ += reader_.rows_passed_over();
            const std::string_view start = reader_.start_of_row();
            if (start.empty() ? columns.size() == 1 || reader_.cells().size() > 1
                              : start[0] != '#' || !is_comment_row(reader_))
                return true;
        }
        return false;
    }

    std::size_t line() const override { return reader_.line(); }

    /// The width is without the empty cells that every row ends with, going by the first.
    std::size_t read_cells(std::vector<TableCell>& cells) override {
        std::size_t width = reader_.read_cells(cells);
        for (TableCell& cell : cells) {
            if (!cell.text.empty() && cell.wanted != TableCell::Wanted::as_text && is_missing_value(cell.text))
                cell.text = {};
        }
        for (std::size_t i = 0; i < padding_ && width > 1 && reader_.text(width - 1).empty(); ++i) --width;
        return width;
    }

    bool read_plain_row(LabelColumn place, Record& record) override {
        std::string_view cell;
        if (!reader_.plain_numbers(record.values, place == LabelColumn::first ? &cell : nullptr)) return false;
        if (place == LabelColumn::last) {
            cell = reader_.last_text();
            record.values.pop_back();
        }
        record.label = with_decimal_point(cell);
        return true;
    }

    std::size_t read_plain_rows(std::span<std::vector<double>* const> values, std::size_t most_rows) override {
        return reader_.plain_rows(values, most_rows);
    }

    std::size_t empty_rows_above() const override { return empty_rows_above_; }
    bool lacks_line_end() const override { return lines_.lacks_line_end(); }

    void finish() const { reader_.finish(); }

private:
    const LineReader& lines_;
    TableReader reader_;
    std::size_t first_line_ = 0;
    std::size_t padding_ = 0;
    std::size_t empty_rows_above_ = 0;
};

}  // namespace

void read_table(LineReader& lines, Collector& collector) {
    FileTable table(lines, collector);
    if (!table.has_header) collector.pass_over_shared_names();
    read_series(table, collector);
    table.finish();
}

}  // namespace sketchwarp
