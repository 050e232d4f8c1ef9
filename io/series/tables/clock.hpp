// Which column is a table's clock, and the order that it gives the rows.
#pragma once

#include <optional>
#include <span>

#include "io/series/tables/columns.hpp"

namespace sketchwarp {

/// Puts the rows of each group in time order, and returns their times; nothing if the table has no clock. Columns that
/// only count the rows get the role of unused ones. Throws an Error that names an option where the order is in doubt.
std::optional<Column> order_by_time(LoadedTable& columns, RowGroups& groups, const SeriesTable& table,
                                    const Layout& layout, Collector& collector);

}  // namespace sketchwarp
