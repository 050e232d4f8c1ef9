#pragma once

#include <optional>

#include "io/series/tables/columns.hpp"

namespace sketchwarp {

/// The columns of a table's points, and its rows by series, in time order.
struct Points {
    std::vector<Column> channels;
    std::optional<Column> clock;
    std::vector<std::uint32_t> lines;
    RowGroups series;
};

/// Turns a melted table, in which each row holds one channel's value, into one with a row a point. `names` says which
/// channel a row is of, and `tracks` has the rows of each channel of each series in time order. Rows of one series and
/// one time make a point; without a clock, the first row of each channel does, then the second, and so on.
Points unmelt(const Points& melted, const Column& names, const RowGroups& tracks, const SeriesTable& table);

}  // namespace sketchwarp
