// Times that a table spreads over several columns, such as a date and a time of day, or a year and a month.
#pragma once

#include <vector>

#include "io/series/tables/columns.hpp"

namespace sketchwarp {

/// Makes one clock of those that are parts of a date, and puts it first. Removes and returns the parts that add
/// nothing, as the month does beside a date.
std::vector<Column*> join_date_parts(std::vector<Column*>& clocks);

/// Whether it is a part of a date that comes round again.
bool wraps(const Column& column);

/// Whether a clock that falls from `before` to `after` is only put back an hour, at night.
bool ends_summer_time(const Column& clock, double before, double after);
/// What the user is told of that.
std::string summer_time_note(std::size_t line);

}  // namespace sketchwarp
