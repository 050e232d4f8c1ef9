// The times of points, written as numbers, dates or times of day.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sketchwarp/read.hpp"

namespace sketchwarp {

inline constexpr double seconds_per_day = 86'400;

/// A date, a time of day, or both.
struct Moment {
    /// Since 1970, for each DateOrder; NaN where the text cannot be read that way. Text that shows its own order, as
    /// 2024-01-31 and 31 Jan 2024 do, has only the first.
    std::array<double, 3> seconds{};
    bool has_date = false;
    bool shows_order = true;
};

std::optional<Moment> parse_moment(std::string_view text);

/// Whether it is a date or a time of day, and not a number.
bool is_time_cell(std::string_view cell);

/// Seconds since 1970 as 2024-01-31 10:00:00.
std::string date_text(double seconds);

/// Gathers the times of one column. All its dates have their day, month and year in one order.
class TimeColumn {
public:
    explicit TimeColumn(std::optional<DateOrder> order) : order_(order) {}

    /// NaN stands for a missing time.
    void add(double time);
    /// Returns false, and adds nothing, unless the text is a moment that can be read in the same order as all before.
    bool add(std::string_view text);

    /// Whether its dates can be read in two ways that put them in different orders, or with `for_spacing`, in two ways
    /// that space them differently.
    bool is_ambiguous(bool for_spacing) const;
    /// Whether they can be read in two ways at all.
    bool has_two_readings() const;
    /// The order that `take` goes by, if some date did not show its own.
    std::optional<DateOrder> order() const;
    /// The times, in seconds if they were moments.
    std::vector<double> take() &&;

private:
    std::optional<DateOrder> order_;
    std::array<bool, 3> possible_{true, true, true};
    /// For each possible order. The others are made only at the first date that has several readings.
    std::array<std::vector<double>, 3> readings_;
    bool has_several_ = false;
};

/// What is known of a clock, which decides how readily its running backwards is taken for a restart.
enum class ClockKind {
    /// Like times of day, it comes round again, so any step back may be a new round.
    cyclic,
    /// Like the milliseconds since a device started, it may start again from anywhere.
    relative,
    /// Like dates, it never starts again, but two recordings may overlap in time.
    absolute,
    /// The user vouches for it, so only a time that comes again is suspect.
    named,
};

/// Puts the rows in the order of their times; rows of one time keep their order. Where the clock seems to start again,
/// so that sorting would mix two recordings, it returns the first row after the restart and sorts nothing.
std::optional<std::uint32_t> sort_by_time(std::span<std::uint32_t> rows, std::span<const double> times, ClockKind kind);

}  // namespace sketchwarp
