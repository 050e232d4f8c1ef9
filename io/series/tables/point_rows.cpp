// Long and melted tables, in which a row is a point.
#include <algorithm>

#include "core/finite.hpp"
#include "io/series/recordings/clock_steps.hpp"
#include "io/series/tables/channel_choice.hpp"
#include "io/series/tables/clock.hpp"
#include "io/series/tables/further_rows.hpp"
#include "io/series/tables/melted.hpp"

namespace sketchwarp {
namespace {

/// A stroke column numbers the strokes (0 0 1 1 2), or flags their first points (1 0 1 0 1).
void mark_stroke_starts(const Column& strokes, std::span<const RowNumber> rows, std::vector<std::uint8_t>& starts) {
    const auto at = [&](RowNumber row) { return strokes.values[row]; };
    const bool flags = !std::ranges::is_sorted(rows, {}, at) &&
                       std::ranges::all_of(rows, [&](RowNumber row) { return at(row) == 0 || at(row) == 1; });
    starts.resize(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i)
        starts[i] = i == 0 || (flags ? at(rows[i]) == 1 : at(rows[i]) != at(rows[i - 1])) ? 1 : 0;
}

/// Whether the times say no more than the order of the points does, as with 0, 1, 2 or 1, 2, 3.
bool only_counts(const Column& clock, std::span<const RowNumber> rows) {
    double expected = clock.values[rows[0]] == 0 ? 0 : 1;
    return std::ranges::all_of(rows, [&](RowNumber row) { return clock.values[row] == expected++; });
}

Times times_in(const Column& clock) {
    if (clock.holds == Column::Holds::dates || clock.is_joined_date) return Times::dates;
    return clock.holds == Column::Holds::times_of_day ? Times::of_day : Times::numbers;
}

/// How many rows are loaded at first. The channels of a melted table, and interleaved coordinates, need them all.
std::size_t rows_to_hold(const SeriesTable& table, const Layout& layout, const Collector& collector) {
    const bool is_interleaved = table.columns.size() < collector.options().dimensions;
    const bool streams =
        collector.takes_pieces() && !table.is_in_memory && !layout.first_with(ColumnRole::channel) && !is_interleaved;
    return streams ? rows_held_whole : SIZE_MAX;
}

class PointRowReader {
public:
    PointRowReader(SeriesTable& table, const Layout& layout, Collector& collector)
        : table_(table),
          layout_(layout),
          collector_(collector),
          options_(collector.options()),
          columns_(load_columns(table, layout, options_, rows_to_hold(table, layout, collector))),
          has_all_rows_(columns_.lines.size() < rows_to_hold(table, layout, collector)) {}

    void read() {
        account_for_keys(table_, layout_, collector_);
        std::vector<const Column*> keys = keys_of_series();
        Points points{{}, std::nullopt, {}, RowGroups(columns_.lines.size(), keys)};
        const Column* names = with(ColumnRole::channel);
        if (names != nullptr && !points.series.vary(names->values)) names = nullptr;
        name_series(points.series);
        ChannelChoice choice(table_, points.series, collector_, has_all_rows_);
        keys.push_back(names);
        std::optional<RowGroups> tracks;
        if (names != nullptr) tracks.emplace(columns_.lines.size(), keys);
        points.clock = order_by_time(columns_, tracks ? *tracks : points.series, table_, layout_, collector_);
        if (!has_all_rows_) require_order(points.series);
        if (!tracks && !points.clock && !options_.rows) require_together(points.series);
        points.channels = choice.take_values(columns_.all);
        points.lines = std::move(columns_.lines);
        if (tracks) {
            choice.drop_constants(points.channels);
            points = unmelt(points, *names, *tracks, table_);
        }
        choice.settle(points.channels);
        channels_are_chosen_ = choice.is_fixed();
        if (choice.is_sketch()) record_.kind = Dataset::Kind::sketches;
        check_shape(points);
        const Positions order = name_channels(points);
        hand_over(points, order);
        note_jumps(points);
        if (has_all_rows_ || collector_.count() < points.series.size()) return;
        read_further_rows(table_, layout_, first_rows(points, order), record_, collector_);
    }

private:
    const Column* with(ColumnRole role) const {
        const auto column = layout_.first_with(role);
        return column ? &columns_.all[*column] : nullptr;
    }

    /// Without ids, a series ends where the label changes.
    std::vector<const Column*> keys_of_series() {
        std::vector<const Column*> keys;
        for (const std::size_t column : layout_.ids) keys.push_back(&columns_.all[column]);
        const Column* label = with(ColumnRole::label);
        if (!keys.empty() || label == nullptr) return keys;
        collector_.account_for(label->title, "with no id, a series ends at each change of");
        if (with(ColumnRole::channel) != nullptr) return {label};
        runs_.values.resize(label->values.size());
        for (std::size_t row = 1; row < runs_.values.size(); ++row)
            runs_.values[row] = runs_.values[row - 1] + (label->values[row] == label->values[row - 1] ? 0 : 1);
        return {&runs_};
    }

    /// A series goes by the first id that is enough to tell it from the others, or else by all of them.
    void name_series(const RowGroups& series) {
        Positions ids = layout_.ids;
        const auto enough = std::ranges::find(ids, series.size(),
                                              [&](std::size_t id) { return columns_.all[id].texts.names().size(); });
        if (enough != ids.end() && has_all_rows_) ids = {*enough};
        const Column* label = with(ColumnRole::label);
        for (std::size_t i = 0; i < series.size(); ++i) {
            auto& [id, known] = ids_and_labels_.emplace_back();
            for (const std::size_t column : ids)
                (id += column == ids[0] ? "" : "/") += columns_.all[column].key_at(series[i][0]);
            if (label != nullptr) known = label_of(series[i], *label, id);
        }
    }

    std::string label_of(std::span<const RowNumber> rows, const Column& labels, const std::string& id) const {
        const std::string* known = &labels.key_at(rows[0]);
        for (const RowNumber row : rows) {
            const std::string& here = labels.key_at(row);
            if (known->empty()) known = &here;
            if (&here == known || here.empty()) continue;
            table_.fail_at(columns_.lines[row],
                           "id {} has the label {} here and {} above; name both columns with --id-column, "
                           "or give --label-column none",
                           excerpt(id), excerpt(here), excerpt(*known));
        }
        return *known;
    }

    /// With no clock to show that it goes on, an id that comes again may have been given twice.
    void require_together(const RowGroups& series) const {
        for (std::size_t i = 0; i < series.size(); ++i) {
            const auto gap =
                std::ranges::adjacent_find(series[i], [](RowNumber row, RowNumber next) { return next != row + 1; });
            if (gap == series[i].end()) continue;
            table_.fail_at(columns_.lines[gap[1]],
                           "id {} comes again after another; give --rows points if it is one series",
                           excerpt(ids_and_labels_[i].first));
        }
    }

    void require_order(const RowGroups& series) const {
        RowNumber expected = 0;
        for (std::size_t i = 0; i < series.size(); ++i) {
            for (const RowNumber row : series[i]) {
                if (row != expected++) refuse_disorder(table_, columns_.lines[row]);
            }
        }
    }

    /// Many series of one point, or more numbered channels than points, suggest that a row is something else.
    void check_shape(const Points& points) const {
        std::size_t longest = 0;
        for (std::size_t i = 0; i < points.series.size(); ++i) longest = std::max(longest, points.series[i].size());
        if (options_.rows || layout_.ids.empty() || record_.kind == Dataset::Kind::sketches) return;
        const bool are_single_points = longest == 1 && points.series.size() > 1 && points.clock;
        if (are_single_points || (layout_.is_numbered && !channels_are_chosen_ && points.channels.size() > longest)) {
            fail(
                "{}: with {} as an id, no series has more than {} rows; give --rows series if each row is one, "
                "--id-column with other columns or none, or else --rows points",
                table_.name, table_.title(layout_.ids.back()), longest);
        }
    }

    Positions name_channels(const Points& points) {
        std::vector<Channel> channels;
        for (const Column& column : points.channels) {
            const bool is_needed = channels_are_chosen_ || !table_.has_header || points.series.vary(column.values);
            channels.push_back({table_.has_header ? column.name : "", is_needed});
            if (!table_.has_header && table_.columns.size() > 1) collector_.account_for(column.title, "channels");
        }
        return collector_.name_channels(channels);
    }

    void hand_over(const Points& points, const Positions& order) {
        const Column* strokes = record_.kind == Dataset::Kind::sketches ? with(ColumnRole::stroke) : nullptr;
        if (strokes != nullptr && !strokes->fault.empty()) throw Error(strokes->fault);
        record_.dimensions = order.size();
        if (points.clock) record_.clock = times_in(*points.clock);
        for (std::size_t i = 0; i < points.series.size() && !collector_.full(); ++i) {
            const std::span<const RowNumber> rows = points.series[i];
            std::tie(record_.id, record_.label) = ids_and_labels_[i];
            record_.values.resize(rows.size() * order.size());
            for (std::size_t d = 0; d < order.size(); ++d) {
                const std::vector<double>& values = points.channels[order[d]].values;
                for (std::size_t point = 0; point < rows.size(); ++point)
                    record_.values[point * order.size() + d] = values[rows[point]];
            }
            record_.line = points.lines[rows[0]];
            record_.lines.clear();
            record_.times.clear();
            for (const RowNumber row : rows.first(
                     !(points.clock && collector_.takes_times()) && all_finite(record_.values) ? 0 : rows.size())) {
                record_.lines.push_back(points.lines[row]);
                if (points.clock) record_.times.push_back(points.clock->values[row]);
            }
            if (points.clock && !only_counts(*points.clock, rows)) collector_.lose_times();
            if (strokes != nullptr) mark_stroke_starts(*strokes, rows, record_.stroke_starts);
            collector_.add(record_);
        }
    }

    /// A recording keeps its times, and in a sketch the clock jumps whenever the pen is lifted.
    void note_jumps(const Points& points) const {
        if (!points.clock || !options_.notes || collector_.takes_recordings() ||
            (record_.kind == Dataset::Kind::sketches && !collector_.serves_find()))
            return;
        LongSteps jumps(jump_steps);
        std::vector<double> times;
        for (std::size_t i = 0; i < collector_.count(); ++i) {
            times.resize(points.series[i].size());
            std::ranges::transform(points.series[i], times.begin(),
                                   [&](RowNumber row) { return points.clock->values[row]; });
            jumps.add_all(times, record_.clock);
        }
        jumps.tell(options_.notes, table_.name, jump_is_closed);
    }

    FirstRows first_rows(const Points& points, const Positions& order) const {
        FirstRows first;
        for (const std::size_t channel : order) first.channels.push_back(points.channels[channel].sources[0]);
        for (const auto& [id, label] : ids_and_labels_) first.ids.insert(id);
        for (const std::size_t id : layout_.ids) first.keys.push_back(columns_.all[id].key_at(points.lines.size() - 1));
        if (!points.clock) return first;
        first.clock = points.clock->sources;
        first.dates = points.clock->date_order;
        first.time = points.clock->values.back();
        return first;
    }

    SeriesTable& table_;
    const Layout& layout_;
    Collector& collector_;
    const ReadOptions& options_;
    LoadedTable columns_;
    bool has_all_rows_;
    /// A number for each run of rows with one label.
    Column runs_;
    std::vector<std::pair<std::string, std::string>> ids_and_labels_;
    bool channels_are_chosen_ = false;
    Record record_;
};

}  // namespace

void read_point_rows(SeriesTable& table, const Layout& layout, Collector& collector) {
    PointRowReader(table, layout, collector).read();
}

}  // namespace sketchwarp
