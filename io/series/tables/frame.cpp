#include "io/series/tables/frame.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "io/series/tables/table.hpp"
#include "io/series/times.hpp"

namespace sketchwarp {
namespace {

/// The cell as a file would have it. `buffer` may hold the result.
std::string_view text_at(const FrameColumn& column, std::size_t row, std::string& buffer) {
    if (!column.texts.empty()) return trim(column.texts.at(column.integers[row]));
    if (column.reals.empty()) return buffer = std::to_string(column.integers[row]);
    const double value = column.reals[row];
    if (std::isnan(value)) return "";
    if (!column.holds_dates) return buffer = fmt::format("{}", value);
    buffer = date_text(value);
    return std::string_view(buffer).substr(0, buffer.rfind(" 00:00:00"));
}

class FrameTable final : public SeriesTable {
public:
    explicit FrameTable(const Frame& frame) : frame_(frame), buffers_(frame.columns.size()) {
        name = frame.name;
        index_levels = frame.index_levels;
        may_be_sketch = !frame.is_like_array;
        is_in_memory = true;
        const std::size_t first = filled_row_from(0) % frame.rows;
        const std::size_t second = filled_row_from(first + 1);
        has_one_row = second == frame.rows;
        for (const FrameColumn& column : frame.columns) {
            columns.push_back(column.name);
            first_row.emplace_back(text_at(column, first, buffers_[0]));
            second_row.emplace_back(text_at(column, has_one_row ? first : second, buffers_[0]));
        }
    }

    bool next() override {
        const std::size_t row = passes_over_empty_rows_ ? filled_row_from(rows_seen_) : rows_seen_;
        if (row >= frame_.rows) return false;
        skipped_ += row - rows_seen_;
        rows_seen_ = row + 1;
        return true;
    }

    void pass_over_empty_rows() override { passes_over_empty_rows_ = filled_row_from(0) < frame_.rows; }
    /// How many empty rows were passed over above a filled one.
    std::size_t skipped() const { return skipped_; }
    std::size_t line() const override { return rows_seen_ - 1; }

    std::size_t read_cells(std::vector<TableCell>& cells) override {
        cells.resize(columns.size());
        for (std::size_t i = 0; i < cells.size(); ++i) {
            const FrameColumn& column = frame_.columns[i];
            TableCell& cell = cells[i];
            const bool wants_text = cell.wanted == TableCell::Wanted::as_text;
            if (!wants_text && column.texts.empty()) {
                cell.number =
                    column.reals.empty() ? static_cast<double>(column.integers[line()]) : column.reals[line()];
                continue;
            }
            cell.text = text_at(column, line(), buffers_[i]);
            const auto number = cell.wanted == TableCell::Wanted::as_number ? parse_double(cell.text) : std::nullopt;
            cell.number = number.value_or(NAN);
            if (number || (!wants_text && is_missing_value(cell.text))) cell.text = {};
        }
        return cells.size();
    }

private:
    /// The number of rows if there is none.
    std::size_t filled_row_from(std::size_t row) const {
        const auto is_empty = [&](const FrameColumn& column) {
            if (!column.texts.empty()) return column.texts.at(column.integers[row]).empty();
            return !column.reals.empty() && std::isnan(column.reals[row]);
        };
        while (row < frame_.rows && std::ranges::all_of(frame_.columns, is_empty)) ++row;
        return row;
    }

    const Frame& frame_;
    bool passes_over_empty_rows_ = false;
    std::size_t skipped_ = 0;
    std::size_t rows_seen_ = 0;
    std::vector<std::string> buffers_;
};

}  // namespace

void read_frame(const Frame& frame, Collector& collector) {
    if (frame.rows == 0 || frame.columns.empty()) fail("{}: is empty", frame.name);
    FrameTable table(frame);
    read_series(table, collector);
    if (table.skipped() > 0)
        collector.note(
            fmt::format("positions do not count the empty rows, of which {} lie above others", table.skipped()));
}

}  // namespace sketchwarp
