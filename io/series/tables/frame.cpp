#include "io/series/tables/frame.hpp"

#include <array>
#include <cmath>
#include <ctime>

#include "core/text.hpp"
#include "io/series/tables/table.hpp"

namespace sketchwarp {
namespace {

std::string date_text(double seconds) {
    const auto whole = static_cast<std::time_t>(std::floor(seconds));
    std::tm parts{};
    std::array<char, 32> text{};
    gmtime_r(&whole, &parts);
    return {text.data(), std::strftime(text.data(), text.size(), whole % 86'400 == 0 ? "%F" : "%F %T", &parts)};
}

class FrameTable final : public Table {
public:
    explicit FrameTable(const Frame& frame) : frame_(frame) {
        name = frame.name;
        is_frame = true;
        index_levels = frame.index_levels;
        has_one_row = frame.rows == 1;
        for (const FrameColumn& column : frame.columns) {
            columns.push_back(column.name);
            first_row.emplace_back(text_at(column, 0));
            second_row.emplace_back(text_at(column, has_one_row ? 0 : 1));
        }
    }

    bool next() override { return ++rows_seen_ <= frame_.rows; }
    std::size_t line() const override { return rows_seen_ - 1; }
    std::size_t width() override { return columns.size(); }
    std::string_view text(std::size_t column) override { return text_at(frame_.columns[column], line()); }

    std::string_view time_text(std::size_t column) override {
        return frame_.columns[column].holds_dates ? "" : text(column);
    }

    std::optional<double> number(std::size_t place) override {
        const FrameColumn& column = frame_.columns[place];
        if (!column.reals.empty()) return column.reals[line()];
        if (column.texts.empty()) return static_cast<double>(column.integers[line()]);
        return is_missing_value(text(place)) ? NAN : parse_double(text(place));
    }

private:
    std::string_view text_at(const FrameColumn& column, std::size_t row) {
        if (!column.texts.empty()) return trim(column.texts.at(column.integers[row]));
        if (column.reals.empty()) return cell_ = std::to_string(column.integers[row]);
        const double value = column.reals[row];
        if (std::isnan(value)) return "";
        return cell_ = column.holds_dates ? date_text(value) : fmt::format("{}", value);
    }

    const Frame& frame_;
    std::size_t rows_seen_ = 0;
    std::string cell_;
};

}  // namespace

void read_frame(const Frame& frame, Collector& collector) {
    if (frame.rows == 0 || frame.columns.empty()) fail("{}: is empty", frame.name);
    FrameTable table(frame);
    read_series(table, collector);
}

}  // namespace sketchwarp
