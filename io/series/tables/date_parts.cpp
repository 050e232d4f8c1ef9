#include "io/series/tables/date_parts.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

namespace sketchwarp {
namespace {

/// The seconds that one unit of a column stands for, if it is a part of a date such as its hour; else 0.
double unit_of(const Column& column) {
    constexpr std::array<std::pair<std::string_view, double>, 8> units{{{"year", 366 * seconds_per_day},
                                                                        {"quarter", 91 * seconds_per_day},
                                                                        {"month", 31 * seconds_per_day},
                                                                        {"week", 7 * seconds_per_day},
                                                                        {"day", seconds_per_day},
                                                                        {"hour", 3600},
                                                                        {"minute", 60},
                                                                        {"second", 1}}};
    if (column.holds == Column::Holds::times_of_day) return 1;
    const auto* const unit =
        std::ranges::find(units, subject_of(column.name), [](const auto& entry) { return entry.first; });
    return column.holds == Column::Holds::numbers && unit != units.end() ? unit->second : 0;
}

/// Adds up columns such as year, month and day, or a date and a time of day. The first is the largest, and gets the
/// sum.
void add_up(std::span<Column* const> parts) {
    namespace chrono = std::chrono;
    Column& sum = *parts[0];
    const bool has_year = subject_of(sum.name) == "year";
    const bool has_month = has_year && subject_of(parts[1]->name) == "month";
    const double unit = sum.holds == Column::Holds::dates ? 1 : unit_of(sum);
    for (std::size_t row = 0; row < sum.values.size(); ++row) {
        double& time = sum.values[row];
        const double month = has_month ? parts[1]->values[row] : 1;
        const bool is_date = has_year && time >= 0 && time < 10'000 && month >= 1 && month <= 12;
        time = is_date ? seconds_per_day *
                             chrono::sys_days(chrono::year(int(time)) / int(month) / 1).time_since_epoch().count()
                       : time * unit;
    }
    for (const Column* part : parts.subspan(1)) {
        const double part_unit = has_month && part == parts[1] ? 0 : unit_of(*part);
        const double first = has_month && part_unit == seconds_per_day ? 1 : 0;
        for (std::size_t row = 0; row < sum.values.size(); ++row)
            sum.values[row] += part_unit * (part->values[row] - first);
        sum.title += " with " + part->title;
        sum.sources.push_back(part->sources[0]);
    }
    sum.is_joined_date = has_month;
}

bool holds_dates(const Column* column) { return column->holds == Column::Holds::dates; }
bool holds_times_of_day(const Column* column) { return column->holds == Column::Holds::times_of_day; }

bool holds_whole_days(const Column* column) {
    return holds_dates(column) && std::ranges::none_of(column->values, [](double time) {
               return std::abs(std::fmod(time, seconds_per_day)) > 0;
           });
}

}  // namespace

std::vector<Column*> join_date_parts(std::vector<Column*>& clocks) {
    const auto whole_clocks =
        std::stable_partition(clocks.begin(), clocks.end(), [](const Column* clock) { return unit_of(*clock) > 0; });
    std::vector<Column*> parts(clocks.begin(), whole_clocks);
    if (parts.empty()) return {};
    clocks.erase(clocks.begin(), whole_clocks);
    std::ranges::stable_sort(parts, std::greater(), [](const Column* part) { return unit_of(*part); });

    std::vector<Column*> sum;
    if (const auto days = std::ranges::find_if(clocks, holds_whole_days); days != clocks.end()) {
        sum.push_back(*days);
        clocks.erase(days);
    }
    const bool has_days = !sum.empty();
    const bool has_moments = !has_days && std::ranges::any_of(clocks, holds_dates);
    const bool has_time_of_day = std::ranges::any_of(parts, holds_times_of_day);
    std::vector<Column*> spare;
    for (Column* part : parts) {
        const double unit = unit_of(*part);
        const bool is_covered = has_moments ||
                                (unit >= seconds_per_day ? has_days : has_time_of_day && !holds_times_of_day(part)) ||
                                (!sum.empty() && unit == unit_of(*sum.back()));
        (is_covered ? spare : sum).push_back(part);
    }
    if (sum.size() > 1) add_up(sum);
    if (!sum.empty()) clocks.insert(clocks.begin(), sum[0]);
    return spare;
}

bool ends_summer_time(const Column& clock, double before, double after) {
    constexpr double hour = 3600;
    return (holds_dates(&clock) || clock.is_joined_date) && std::floor(before / hour) == std::floor(after / hour) &&
           before - after >= hour / 2 && std::fmod(after, seconds_per_day) < 4 * hour;
}

std::string summer_time_note(std::size_t line) {
    return fmt::format("the clock goes back at line {}, as at the end of summer time; the rows keep their order", line);
}

bool wraps(const Column& column) {
    return column.holds == Column::Holds::times_of_day || is_among(subject_of(column.name), " quarter month hour ");
}

}  // namespace sketchwarp
