#include "io/series/tables/further_rows.hpp"

#include <algorithm>
#include <cmath>

#include "io/series/tables/date_parts.hpp"

namespace sketchwarp {
namespace {

/// Few enough to stay in the cache.
constexpr std::size_t rows_a_block = 8192;

class FurtherRowReader {
public:
    FurtherRowReader(SeriesTable& table, Layout layout, FirstRows first, Record& record, Collector& collector)
        : table_(table),
          layout_(std::move(layout)),
          known_(std::move(first)),
          record_(record),
          collector_(collector),
          options_(collector.options()) {
        if (known_.dates) options_.dates = known_.dates;
        std::ranges::fill(layout_.roles, ColumnRole::unused);
        for (const std::size_t column : known_.channels) layout_.roles[column] = ColumnRole::value;
        for (const std::size_t column : known_.clock) layout_.roles[column] = ColumnRole::clock;
        for (const std::size_t column : layout_.ids) layout_.roles[column] = ColumnRole::id;
    }

    void read() {
        record_.continues = true;
        record_.lines.clear();
        while (load_block()) {
            std::size_t start = 0;
            for (std::size_t row = 0; !layout_.ids.empty() && row < block_.lines.size(); ++row) {
                if (!takes_new_id(row)) continue;
                hand_over(std::exchange(start, row), row);
                if (collector_.full()) return;
                begin_series(row);
            }
            hand_over(start, block_.lines.size());
        }
    }

private:
    bool load_block() {
        block_ = load_columns(table_, layout_, options_, rows_a_block);
        std::vector<Column*> parts;
        for (Column& column : block_.all) {
            if (!column.fault.empty()) throw Error(column.fault);
            if (column.role == ColumnRole::clock) parts.push_back(&column);
        }
        join_date_parts(parts);
        clock_ = parts.empty() ? nullptr : parts[0];
        return !block_.lines.empty();
    }

    /// An empty id repeats the one above, which may be in the block before.
    bool takes_new_id(std::size_t row) {
        bool is_new = false;
        for (std::size_t i = 0; i < layout_.ids.size(); ++i) {
            const Column& column = block_.all[layout_.ids[i]];
            if (row > 0 && column.values[row] == column.values[row - 1]) continue;
            const std::string& key = column.key_at(row);
            if (key.empty() || key == known_.keys[i]) continue;
            known_.keys[i] = key;
            is_new = true;
        }
        return is_new;
    }

    void begin_series(std::size_t row) {
        record_.continues = false;
        record_.id = known_.keys[0];
        for (std::size_t i = 1; i < known_.keys.size(); ++i) record_.id += '/' + known_.keys[i];
        if (!known_.ids.insert(record_.id).second) refuse_disorder(table_, block_.lines[row]);
        known_.time = NAN;
    }

    void take_times(std::size_t start, std::size_t end) {
        record_.times.assign(clock_->values.data() + start, clock_->values.data() + end);
        for (std::size_t row = start; row < end; ++row) {
            const double time = clock_->values[row];
            const double before = std::exchange(known_.time, time);
            if (!std::isfinite(time)) {
                table_.fail_at(block_.lines[row],
                               "the row has no time in {}; --time-column none keeps the order of the rows",
                               clock_->title);
            }
            if (!(time < before)) continue;
            if (!ends_summer_time(*clock_, before, time)) refuse_disorder(table_, block_.lines[row]);
            collector_.note(summer_time_note(block_.lines[row]));
        }
    }

    void hand_over(std::size_t start, std::size_t end) {
        if (start == end) return;
        if (clock_ != nullptr) take_times(start, end);
        const std::size_t dimensions = known_.channels.size();
        record_.values.resize((end - start) * dimensions);
        for (std::size_t d = 0; d < dimensions; ++d) {
            const std::vector<double>& values = block_.all[known_.channels[d]].values;
            for (std::size_t row = start; row < end; ++row)
                record_.values[(row - start) * dimensions + d] = values[row];
        }
        collector_.add(record_);
        record_.continues = true;
    }

    SeriesTable& table_;
    Layout layout_;
    FirstRows known_;
    Record& record_;
    Collector& collector_;
    ReadOptions options_;
    LoadedTable block_;
    const Column* clock_ = nullptr;
};

}  // namespace

void refuse_disorder(const SeriesTable& table, std::size_t line) {
    table.fail_at(line,
                  "the row is out of order, by its time or its id, and a table of {} rows or more is searched as it is "
                  "read; sort it by id and time, or keep its order with --time-column none or --id-column none",
                  rows_held_whole);
}

void read_further_rows(SeriesTable& table, const Layout& layout, FirstRows first, Record& record,
                       Collector& collector) {
    FurtherRowReader(table, layout, std::move(first), record, collector).read();
}

}  // namespace sketchwarp
