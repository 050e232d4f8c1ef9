// Long and melted tables, in which a row is a point.
#include <algorithm>
#include <cmath>
#include <set>

#include "io/series/pairing.hpp"
#include "io/series/tables/clock.hpp"
#include "io/series/tables/melted.hpp"
#include "io/table_reader.hpp"

namespace sketchwarp {
namespace {

bool has_gaps(const Column& column) {
    return std::ranges::any_of(column.values, [](double value) { return std::isnan(value); });
}

/// A stroke column numbers the strokes (0 0 1 1 2), or flags their first points (1 0 1 0 1).
void mark_stroke_starts(const Column& strokes, std::span<const RowNumber> rows, std::vector<std::uint8_t>& starts) {
    const auto at = [&](RowNumber row) { return strokes.values[row]; };
    const bool flags = !std::ranges::is_sorted(rows, {}, at) &&
                       std::ranges::all_of(rows, [&](RowNumber row) { return at(row) == 0 || at(row) == 1; });
    starts.resize(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i)
        starts[i] = i == 0 || (flags ? at(rows[i]) == 1 : at(rows[i]) != at(rows[i - 1])) ? 1 : 0;
}

class PointRowReader {
public:
    PointRowReader(Table& table, const Layout& layout, Collector& collector)
        : table_(table),
          layout_(layout),
          collector_(collector),
          options_(collector.options()),
          columns_(load_columns(table, layout, options_)) {}

    void read() {
        account_for_keys(table_, layout_, collector_);
        std::vector<const Column*> keys = keys_of_series();
        Points points{{}, std::nullopt, {}, RowGroups(columns_.lines.size(), keys)};
        const Column* names = with(Role::channel);
        if (names != nullptr && !points.series.vary(names->values)) names = nullptr;
        name_series(points.series);
        if (names == nullptr) {
            points.clock = order_by_time(columns_, points.series, table_, layout_, collector_);
            if (!points.clock && !options_.rows) require_together(points.series);
            take_values(points);
        } else {
            keys.push_back(names);
            RowGroups tracks(columns_.lines.size(), keys);
            points.clock = order_by_time(columns_, tracks, table_, layout_, collector_);
            take_values(points);
            drop_constants(points, [&](const Column& column) { return !points.series.vary(column.values); });
            points = unmelt(points, *names, tracks, table_);
        }
        choose_channels(points);
        check_shape(points);
        hand_over(points);
    }

private:
    const Column* with(Role role) const {
        const auto column = layout_.first_with(role);
        return column ? &columns_.all[*column] : nullptr;
    }

    /// Without ids, a series ends where the label changes.
    std::vector<const Column*> keys_of_series() {
        std::vector<const Column*> keys;
        for (const std::size_t column : layout_.ids) keys.push_back(&columns_.all[column]);
        const Column* label = with(Role::label);
        if (!keys.empty() || label == nullptr) return keys;
        collector_.note("there is no id column, so a series ends where the label changes");
        if (with(Role::channel) != nullptr) return {label};
        runs_.values.resize(label->values.size());
        for (std::size_t row = 1; row < runs_.values.size(); ++row)
            runs_.values[row] = runs_.values[row - 1] + (label->values[row] == label->values[row - 1] ? 0 : 1);
        return {&runs_};
    }

    static const std::string& key_at(const Column& column, RowNumber row) {
        return column.texts.names()[static_cast<std::size_t>(column.values[row])];
    }

    /// A series goes by the first id that is enough to tell it from the others, or else by all of them.
    void name_series(const RowGroups& series) {
        Positions ids = layout_.ids;
        const auto enough = std::ranges::find(ids, series.size(),
                                              [&](std::size_t id) { return columns_.all[id].texts.names().size(); });
        if (enough != ids.end()) ids = {*enough};
        const Column* label = with(Role::label);
        for (std::size_t i = 0; i < series.size(); ++i) {
            auto& [id, known] = ids_and_labels_.emplace_back();
            for (const std::size_t column : ids)
                (id += column == ids[0] ? "" : "/") += key_at(columns_.all[column], series[i][0]);
            for (std::size_t place = 0; label != nullptr && place < series[i].size(); ++place) {
                const std::string& here = key_at(*label, series[i][place]);
                if (known.empty()) known = here;
                if (here.empty() || here == known) continue;
                table_.fail_at(
                    columns_.lines[series[i][place]],
                    "id {} has the label {} here and {} above; --id-column can name the label's column too, and "
                    "--label-column none leaves it out",
                    excerpt(id), excerpt(here), excerpt(known));
            }
        }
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

    /// Moves the columns of numbers into `points`. Of a melted table, --channels may name its channels in place of
    /// them.
    void take_values(Points& points) {
        const Positions asked = find_names(options_.channels, table_.columns);
        const bool are_columns = !asked.empty() && std::ranges::count(asked, table_.columns.size()) == 0;
        const Positions coordinates = asked.empty() ? find_sketch() : Positions();
        const Positions& wanted = are_columns ? asked : coordinates;
        for (std::size_t position = 0; position < columns_.all.size(); ++position) {
            Column& column = columns_.all[position];
            if (column.role != Role::value) continue;
            const bool is_wanted = std::ranges::count(wanted, position) > 0;
            if (!wanted.empty() && !is_wanted) {
                collector_.account_for(column.title, "left out");
            } else if (!is_wanted && column.holds == Column::Holds::text) {
                collector_.account_for(column.title, "left out, as text");
            } else if (!column.fault.empty()) {
                fail("{}{}", column.fault,
                     is_wanted || columns_.all.size() == 1 ? "" : "; --channels names the columns to read");
            } else if (!is_wanted &&
                       std::ranges::all_of(column.values, [](double value) { return std::isnan(value); })) {
                collector_.account_for(column.title, "left out, as empty");
            } else {
                points.channels.push_back(std::move(column));
            }
        }
        if (points.channels.empty()) fail("{}: no column holds values; name them with --channels", table_.name);
        points.lines = std::move(columns_.lines);
        channels_are_chosen_ = !wanted.empty();
        if (are_columns) put_first(points.channels, options_.channels);
    }

    /// The columns x and y, if there is no z.
    Positions find_sketch() const {
        const auto find = [&](const char* key) -> std::size_t {
            return std::ranges::find(table_.columns, key, name_key) - table_.columns.begin();
        };
        const std::size_t none = table_.columns.size();
        return find("x") == none || find("y") == none || find("z") != none ? Positions()
                                                                           : Positions{find("x"), find("y")};
    }

    /// Moves the channels of these names to the front, in that order. Returns how many; 0, and moves none, if one is
    /// missing.
    static std::size_t put_first(std::vector<Column>& channels, const std::vector<std::string>& given) {
        std::vector<std::string> names;
        for (const Column& channel : channels) names.push_back(channel.name);
        const Positions first = find_names(given, names);
        const std::set distinct(first.begin(), first.end());
        if (distinct.contains(names.size()) || distinct.size() < first.size()) return 0;
        std::vector<Column> ordered;
        for (const std::size_t position : first) ordered.push_back(std::move(channels[position]));
        for (std::size_t position = 0; position < channels.size(); ++position) {
            if (!distinct.contains(position)) ordered.push_back(std::move(channels[position]));
        }
        channels = std::move(ordered);
        return first.size();
    }

    /// Unless the user chose them, or nothing else would be left.
    template <class Test>
    void drop_constants(Points& points, const Test& is_constant) {
        if (channels_are_chosen_ || std::ranges::all_of(points.channels, is_constant)) return;
        std::erase_if(points.channels, [&](const Column& column) {
            if (is_constant(column)) collector_.account_for(column.title, constant_column);
            return is_constant(column);
        });
    }

    void choose_channels(Points& points) {
        if (!options_.channels.empty() && !channels_are_chosen_) {
            const std::size_t count = put_first(points.channels, options_.channels);
            std::vector<std::string> names;
            for (const Column& channel : points.channels) names.push_back(channel.name);
            if (count == 0) fail("{}: --channels names a channel that is not among {}", table_.name, listed(names));
            for (; points.channels.size() > count; points.channels.pop_back())
                collector_.account_for(points.channels.back().title, "left out");
            channels_are_chosen_ = true;
        }
        if (options_.channels.empty() && put_first(points.channels, {"x", "y", "z"}) == 0)
            put_first(points.channels, {"x", "y"});
        if (points.channels.size() == 2 && name_key(points.channels[0].name) == "x" &&
            name_key(points.channels[1].name) == "y")
            record_.kind = Dataset::Kind::sketches;
        channels_are_chosen_ |= options_.dimensions == points.channels.size();
        // Other constants wait for the other files, in which they may vary.
        drop_constants(points, [&](const Column& column) {
            return (options_.dimensions || has_gaps(column)) && !points.series.vary(column.values);
        });
    }

    /// Many series of one point, or more numbered channels than points, suggest that a row is something else.
    void check_shape(const Points& points) const {
        std::size_t longest = 0;
        for (std::size_t i = 0; i < points.series.size(); ++i) longest = std::max(longest, points.series[i].size());
        if (options_.rows || channels_are_chosen_ || layout_.ids.empty()) return;
        if (layout_.is_numbered ? points.channels.size() > longest
                                : longest == 1 && points.series.size() > 1 && points.clock) {
            fail(
                "{}: no id has more than {} rows; give --rows series if each row is one, --id-column if other columns "
                "or none "
                "tell the series apart, or else --rows points",
                table_.name, longest);
        }
    }

    void hand_over(const Points& points) {
        std::vector<Channel> channels;
        for (const Column& column : points.channels) {
            const bool is_needed = channels_are_chosen_ || !table_.has_header || points.series.vary(column.values);
            channels.push_back({table_.has_header ? column.name : "", is_needed});
            if (!table_.has_header && table_.columns.size() > 1) collector_.account_for(column.title, "channels");
        }
        const Positions order = collector_.name_channels(channels);
        const Column* strokes = record_.kind == Dataset::Kind::sketches ? with(Role::stroke) : nullptr;
        if (strokes != nullptr && !strokes->fault.empty()) throw Error(strokes->fault);
        record_.dimensions = order.size();
        for (std::size_t i = 0; i < points.series.size() && !collector_.full(); ++i) {
            const std::span<const RowNumber> rows = points.series[i];
            std::tie(record_.id, record_.label) = ids_and_labels_[i];
            record_.values.resize(rows.size() * order.size());
            for (std::size_t d = 0; d < order.size(); ++d) {
                const std::vector<double>& values = points.channels[order[d]].values;
                for (std::size_t point = 0; point < rows.size(); ++point)
                    record_.values[point * order.size() + d] = values[rows[point]];
            }
            record_.lines.clear();
            record_.times.clear();
            for (const RowNumber row : rows) {
                record_.lines.push_back(points.lines[row]);
                if (points.clock) record_.times.push_back(points.clock->values[row]);
            }
            record_.line = record_.lines[0];
            if (strokes != nullptr) mark_stroke_starts(*strokes, rows, record_.stroke_starts);
            collector_.add(record_);
        }
    }

    Table& table_;
    const Layout& layout_;
    Collector& collector_;
    const ReadOptions& options_;
    Columns columns_;
    /// A number for each run of rows with one label.
    Column runs_;
    std::vector<std::pair<std::string, std::string>> ids_and_labels_;
    bool channels_are_chosen_ = false;
    Record record_;
};

}  // namespace

void read_point_rows(Table& table, const Layout& layout, Collector& collector) {
    PointRowReader(table, layout, collector).read();
}

}  // namespace sketchwarp
