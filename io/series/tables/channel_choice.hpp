#pragma once

#include <vector>

#include "io/series/tables/columns.hpp"

namespace sketchwarp {

/// Chooses the channels of a table whose rows are points, and accounts for each column that it leaves out.
class ChannelChoice {
public:
    ChannelChoice(const SeriesTable& table, const RowGroups& series, Collector& collector, bool has_all_rows)
        : table_(table),
          series_(series),
          collector_(collector),
          asked_(collector.options().channels),
          has_all_rows_(has_all_rows) {}

    /// Moves out the columns of numbers: those that the user named, or x and y of a sketch, or else all.
    std::vector<Column> take_values(std::vector<Column>& columns);
    /// Drops those that are constant within each series, unless they are fixed or nothing else would be left.
    void drop_constants(std::vector<Column>& channels, bool only_with_gaps = false);
    /// Puts the channels in their order. Those of a melted table can be told only now.
    void settle(std::vector<Column>& channels);

    /// Whether the user, or their being a sketch, decided on the channels, so that each stays even if it is constant.
    bool is_fixed() const { return is_fixed_; }
    bool is_sketch() const { return is_sketch_; }

private:
    Positions wanted_columns() const;

    const SeriesTable& table_;
    const RowGroups& series_;
    Collector& collector_;
    const std::vector<std::string>& asked_;
    /// If not, a column that is empty or constant so far may yet vary, and stays.
    bool has_all_rows_;
    bool is_fixed_ = false;
    bool is_sketch_ = false;
};

}  // namespace sketchwarp
