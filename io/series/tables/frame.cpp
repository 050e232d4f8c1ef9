#include "io/series/tables/frame.hpp"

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
        has_one_row = frame.rows == 1;
        for (const FrameColumn& column : frame.columns) {
            columns.push_back(column.name);
            first_row.emplace_back(text_at(column, 0, buffers_[0]));
            second_row.emplace_back(text_at(column, has_one_row ? 0 : 1, buffers_[0]));
        }
    }

    bool next() override { return ++rows_seen_ <= frame_.rows; }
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
    const Frame& frame_;
    std::size_t rows_seen_ = 0;
    std::vector<std::string> buffers_;
};

}  // namespace

void read_frame(const Frame& frame, Collector& collector) {
    if (frame.rows == 0 || frame.columns.empty()) fail("{}: is empty", frame.name);
    FrameTable table(frame);
    read_series(table, collector);
}

}  // namespace sketchwarp
