// The times of points, written as numbers, dates or times of day.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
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
    /// The times, in seconds if they were moments.
    std::vector<double> take() &&;

private:
    std::optional<DateOrder> order_;
    std::array<bool, 3> possible_{true, true, true};
    /// For each possible order. The others are made only at the first date that has several readings.
    std::array<std::vector<double>, 3> readings_;
    bool has_several_ = false;
};

/// Puts the rows in the order of their times; rows of one time keep their order. Where the clock seems to start again,
/// so that sorting would weave two recordings together, it returns the first row after the restart and sorts nothing.
/// A clock that `wraps`, as times of day do at midnight, is taken to restart whenever it runs backwards.
std::optional<std::uint32_t> sort_by_time(std::span<std::uint32_t> rows, std::span<const double> times, bool wraps);

}  // namespace sketchwarp
