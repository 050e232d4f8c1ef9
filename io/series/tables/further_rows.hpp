// A long table of recordings is judged by its first rows. The further ones are handed on as they are read.
#pragma once

#include <optional>
#include <string>
#include <unordered_set>

#include "io/series/tables/columns.hpp"

namespace sketchwarp {

/// A table of recordings with fewer rows than this is read whole, and so may be put in order.
inline constexpr std::size_t rows_held_whole = 250'000;

/// What the first rows settled.
struct FirstRows {
    /// The columns of the channels, in order, and those that make the clock.
    Positions channels;
    Positions clock;
    std::optional<DateOrder> dates;
    /// Of every series so far.
    std::unordered_set<std::string> ids;
    /// Of the last row: its cell in each id column, and its time.
    std::vector<std::string> keys;
    double time = 0;
};

/// Throws the Error for a row that only sorting could put in its place.
[[noreturn]] void refuse_disorder(const SeriesTable& table, std::size_t line);

/// Goes on with the series that `record` last held, and any after it, until the table ends or the limit is reached.
void read_further_rows(SeriesTable& table, const Layout& layout, FirstRows first, Record& record, Collector& collector);

}  // namespace sketchwarp
