#include "io/series/tables/melted.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "io/line_reader.hpp"

namespace sketchwarp {
namespace {

std::vector<double> times_of(std::span<const RowNumber> track, const std::optional<Column>& clock) {
    std::vector<double> times;
    for (const RowNumber row : track) times.push_back(clock ? clock->values[row] : static_cast<double>(times.size()));
    return times;
}

/// A channel for each name and each column of values, with nothing but gaps.
std::vector<Column> empty_channels(const Points& melted, const Column& names, std::size_t points) {
    std::vector<Column> channels;
    for (const std::string& name : names.texts.names()) {
        for (const Column& column : melted.channels) {
            const std::string whole = melted.channels.size() == 1 ? name : name + ' ' + column.name;
            channels.push_back({.name = whole, .title = excerpt(whole), .values = std::vector<double>(points, NAN)});
        }
    }
    return channels;
}

}  // namespace

Points unmelt(const Points& melted, const Column& names, const RowGroups& tracks, const SeriesTable& table) {
    std::vector<std::size_t> series_of_row(melted.lines.size());
    for (std::size_t series = 0; series < melted.series.size(); ++series) {
        for (const RowNumber row : melted.series[series]) series_of_row[row] = series;
    }
    // A time counts as often as it does in the channel that has it most.
    std::vector<std::vector<double>> times(melted.series.size());
    for (std::size_t track = 0; track < tracks.size(); ++track) {
        std::vector<double>& known = times[series_of_row[tracks[track][0]]];
        std::vector<double> both;
        std::ranges::set_union(known, times_of(tracks[track], melted.clock), std::back_inserter(both));
        known = std::move(both);
        constexpr std::size_t most_cells_per_row = 100;
        if (known.size() * names.texts.names().size() > most_cells_per_row * melted.lines.size())
            fail("{}: the channels that {} names share hardly any times; give --channel-column none, or --id-column",
                 table.name, names.title);
    }

    Column clock;
    Column series_of_point;
    std::vector<std::size_t> starts;
    for (const std::vector<double>& of_series : times) {
        starts.push_back(clock.values.size());
        clock.values.insert(clock.values.end(), of_series.begin(), of_series.end());
        series_of_point.values.resize(clock.values.size(), static_cast<double>(starts.size()));
    }
    const std::size_t count = clock.values.size();
    Points points{empty_channels(melted, names, count), std::nullopt, std::vector<std::uint32_t>(count),
                  RowGroups(count, {&series_of_point})};
    for (std::size_t track = 0; track < tracks.size(); ++track) {
        const std::span<const RowNumber> rows = tracks[track];
        const auto first_channel = static_cast<std::size_t>(names.values[rows[0]]) * melted.channels.size();
        std::size_t point = starts[series_of_row[rows[0]]];
        for (std::size_t i = 0; const double time : times_of(rows, melted.clock)) {
            while (clock.values[point] != time) ++point;
            for (std::size_t column = 0; column < melted.channels.size(); ++column)
                points.channels[first_channel + column].values[point] = melted.channels[column].values[rows[i]];
            points.lines[point++] = melted.lines[rows[i++]];
        }
    }
    if (melted.clock) points.clock = std::move(clock);
    return points;
}

}  // namespace sketchwarp
