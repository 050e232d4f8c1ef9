// What each column of a table is for, and whether a row is a point or a series.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/series/tables/names.hpp"
#include "io/series/tables/table.hpp"

namespace sketchwarp {

struct Layout {
    Positions with(ColumnRole role) const;
    std::optional<std::size_t> first_with(ColumnRole role) const;

    std::vector<ColumnRole> roles;
    /// The columns that together tell the series apart. The user may name the label among them.
    Positions ids;
    RowIs row = RowIs::point;
    /// Whether most columns of values are numbered, as t1 and t2 are.
    bool is_numbered = false;
    /// Whether the user named the clock, so that it is not in doubt.
    bool clock_is_given = false;
    /// In a recording with neither a clock nor ids, nothing else would show that a point is missing.
    bool empty_rows_are_gaps = false;
};

/// Where the names that the user gave are among `names`; at `names.size()` if nowhere. A name may be given without its
/// unit, and one that holds commas may come in pieces.
Positions find_names(std::span<const std::string> given, std::span<const std::string> names);

/// Goes by the options, the header and the first two rows. Where they leave doubt, it throws an Error that names an
/// option.
Layout find_layout(const SeriesTable& table, const Collector& collector);

/// Records, for the user, the columns that hold no values and why.
void account_for_keys(const SeriesTable& table, const Layout& layout, Collector& collector);

void read_series_rows(SeriesTable& table, const Layout& layout, Collector& collector);
void read_point_rows(SeriesTable& table, const Layout& layout, Collector& collector);

}  // namespace sketchwarp
