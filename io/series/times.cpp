#include "io/series/times.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>
#include <map>
#include <numeric>
#include <utility>

#include "core/text.hpp"
#include "io/table_reader.hpp"

namespace sketchwarp {
namespace {

/// Reads a moment from left to right. No library reads dates whose format it has not been told.
class MomentScanner {
public:
    explicit MomentScanner(std::string_view text) : text_(text) {}

    std::optional<Moment> scan() {
        while (!text_.empty() && !is_at_time()) {
            if (!take_date_part()) return std::nullopt;
        }
        const bool has_time = !text_.empty();
        const double time = has_time ? take_time() : 0;
        if (!text_.empty() || std::isnan(time)) return std::nullopt;
        if (is_duration_)
            return count_ == 1 ? std::optional(shown(fields_[0].value * seconds_per_day + time)) : std::nullopt;
        if (count_ == 0 && month_ == 0) return has_time ? std::optional(Moment{{time, NAN, NAN}}) : std::nullopt;
        Moment moment = date();
        for (double& seconds : moment.seconds) seconds += time;
        if (std::ranges::all_of(moment.seconds, [](double seconds) { return std::isnan(seconds); }))
            return std::nullopt;
        return moment;
    }

private:
    struct Field {
        int value = 0;
        int digits = 0;
    };

    static Moment shown(double seconds) { return {{seconds, NAN, NAN}, true}; }

    static double seconds_of(Field year, int month, Field day) {
        namespace chrono = std::chrono;
        if ((year.digits != 2 && year.digits != 4) || day.digits > 2 || month > 12) return NAN;
        const int century = year.digits == 4 ? 0 : year.value < 69 ? 2000 : 1900;  // As POSIX has it.
        const chrono::year_month_day date(chrono::year(century + year.value), chrono::month(month),
                                          chrono::day(day.value));
        return date.ok() ? chrono::sys_days(date).time_since_epoch().count() * seconds_per_day : NAN;
    }

    bool at_digit(std::size_t place = 0) const {
        return place < text_.size() && text_[place] >= '0' && text_[place] <= '9';
    }

    bool skip(std::string_view marks) {
        const bool found = !text_.empty() && std::ranges::find(marks, text_[0]) != marks.end();
        if (found) text_.remove_prefix(1);
        return found;
    }

    Field take_number() {
        Field field;
        for (; at_digit() && field.digits < 9; text_.remove_prefix(1), ++field.digits)
            field.value = 10 * field.value + text_[0] - '0';
        return field;
    }

    std::string take_word() {
        std::string word;
        for (; !text_.empty() && (text_[0] | 32) >= 'a' && (text_[0] | 32) <= 'z'; text_.remove_prefix(1))
            word += static_cast<char>(text_[0] | 32);
        return word;
    }

    /// A time follows a whole date, or shows itself by a colon or by its form 18.00.00.
    bool is_at_time() const {
        if (!at_digit()) return false;
        const std::size_t end = at_digit(1) ? 2 : 1;
        const bool is_dotted = count_ == 0 && text_.size() == end + 6 && text_[end] == '.' && text_[end + 3] == '.';
        return count_ + (month_ == 0 ? 0 : 1) == 3 || is_dotted || (end < text_.size() && text_[end] == ':');
    }

    bool take_date_part() {
        constexpr std::string_view months = "jan feb mar apr may jun jul aug sep oct nov dec ";
        constexpr std::string_view weekdays = "mon tue wed thu fri sat sun ";
        if (at_digit()) {
            fields_[count_++] = take_number();
            if (count_ == 1 && !text_.empty()) separator_ = text_[0];
            return !at_digit();
        }
        if (skip("-/., _")) return count_ > 0 || month_ > 0 || has_weekday_;
        const std::string word = take_word();
        if (word == "t" || word == "q") return count_ > 0;
        if (word == "days" || word == "day") return is_duration_ = true;
        const std::string start = word.substr(0, 3) + ' ';
        if (word.size() < 3) return false;
        if (weekdays.find(start) != std::string_view::npos) return has_weekday_ = true;
        const std::size_t place = months.find(start);
        if (place == std::string_view::npos || month_ != 0 || count_ == 3) return false;
        month_ = static_cast<int>(place / 4 + 1);
        return true;
    }

    /// Hours, minutes, seconds and their fraction, then AM or PM, and a zone. NaN if they are not that.
    double take_time() {
        const Field hours = take_number();
        double seconds = 0;
        for (double unit = 60; unit >= 1 && at_digit(1) && skip(separator_ == '.' || count_ > 0 ? ":.-" : ":.");
             unit /= 60) {
            const Field field = take_number();
            if (field.digits > 2) return NAN;
            seconds += unit * field.value;
        }
        if (at_digit(1) && skip(".,:")) {
            constexpr std::array<double, 10> powers_of_ten{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
            const Field fraction = take_number();
            seconds += fraction.value / powers_of_ten[fraction.digits];
            take_number();
        }
        skip(" ");
        const std::string word = take_word();
        const bool of_half_day = word == "am" || word == "pm";
        if (word.size() > 4 || hours.digits > 2) return NAN;
        seconds += 3600 * (of_half_day ? hours.value % 12 + (word == "pm" ? 12 : 0) : hours.value);
        if (skip(" ") && take_word().size() > 4) return NAN;
        const int sign = skip("+") ? 1 : skip("-") ? -1 : 0;
        if (sign == 0) return seconds;
        const Field zone = take_number();
        const int minutes = zone.digits > 2 ? zone.value / 100 * 60 + zone.value % 100
                                            : 60 * zone.value + (skip(":") ? take_number().value : 0);
        return seconds - 60.0 * sign * minutes;
    }

    Moment date() const {
        constexpr Field first_day{1, 1};
        const auto& [a, b, c] = fields_;
        if (month_ != 0 && count_ == 1) return shown(a.digits == 4 ? seconds_of(a, month_, first_day) : NAN);
        if (month_ != 0) return shown(a.digits == 4 ? seconds_of(a, month_, b) : seconds_of(b, month_, a));
        if (a.digits == 4) return shown(seconds_of(a, b.value, count_ == 2 ? first_day : c));
        if (count_ == 2) return shown(b.digits == 4 ? seconds_of(b, a.value, first_day) : NAN);
        // By custom a short year comes first only before a hyphen, and dots follow the day first.
        return {{separator_ == '-' ? seconds_of(a, b.value, c) : NAN, seconds_of(c, b.value, a),
                 separator_ == '.' ? NAN : seconds_of(c, a.value, b)},
                true,
                false};
    }

    std::string_view text_;
    std::array<Field, 3> fields_{};
    std::size_t count_ = 0;
    int month_ = 0;
    char separator_ = 0;
    bool has_weekday_ = false;
    bool is_duration_ = false;
};

/// Whether two readings of the same dates order them alike, or with `for_spacing`, differ only by a shift.
bool readings_agree(std::span<const double> a, std::span<const double> b, bool for_spacing) {
    std::map<double, double> days;
    for (std::size_t row = 0; row < a.size(); ++row) {
        if (!std::isnan(a[row]))
            days.try_emplace(std::floor(a[row] / seconds_per_day), std::floor(b[row] / seconds_per_day));
    }
    return std::ranges::adjacent_find(days, [&](const auto& earlier, const auto& later) {
               const double step = later.second - earlier.second;
               return for_spacing ? step != later.first - earlier.first : step < 0;
           }) == days.end();
}

}  // namespace

std::optional<Moment> parse_moment(std::string_view text) { return MomentScanner(text).scan(); }

bool is_time_cell(std::string_view cell) { return !parse_decimal(cell) && parse_moment(cell); }

std::string date_text(double seconds) {
    const auto whole = static_cast<std::time_t>(std::floor(seconds));
    std::tm parts{};
    std::array<char, 32> text{};
    gmtime_r(&whole, &parts);
    return {text.data(), std::strftime(text.data(), text.size(), "%F %T", &parts)};
}

void TimeColumn::add(double time) {
    for (std::size_t order = 0; order < (has_several_ ? 3 : 1); ++order) {
        if (possible_[order]) readings_[order].push_back(time);
    }
}

bool TimeColumn::add(std::string_view text) {
    const std::optional<Moment> moment = parse_moment(text);
    if (moment && moment->shows_order) add(moment->seconds[0]);
    if (!moment || moment->shows_order) return moment.has_value();

    std::array<bool, 3> possible = possible_;
    for (std::size_t order = 0; order < 3; ++order) {
        possible[order] &= !std::isnan(moment->seconds[order]) && order_.value_or(DateOrder(order)) == DateOrder(order);
    }
    if (std::ranges::count(possible, true) == 0) return false;
    if (!std::exchange(has_several_, true)) readings_[1] = readings_[2] = readings_[0];
    possible_ = possible;
    for (std::size_t order = 0; order < 3; ++order) {
        if (possible_[order]) readings_[order].push_back(moment->seconds[order]);
    }
    return true;
}

bool TimeColumn::is_ambiguous(bool for_spacing) const {
    for (std::size_t order = 0; has_several_ && order < 3; ++order) {
        const std::size_t other = (order + 1) % 3;
        if (possible_[order] && possible_[other] && !readings_agree(readings_[order], readings_[other], for_spacing))
            return true;
    }
    return false;
}

bool TimeColumn::has_two_readings() const { return has_several_ && std::ranges::count(possible_, true) > 1; }

std::optional<DateOrder> TimeColumn::order() const {
    if (!has_several_) return std::nullopt;
    return static_cast<DateOrder>(std::ranges::find(possible_, true) - possible_.begin());
}

std::vector<double> TimeColumn::take() && {
    return std::move(readings_[std::ranges::find(possible_, true) - possible_.begin()]);
}

std::optional<std::uint32_t> sort_by_time(std::span<std::uint32_t> rows, std::span<const double> times,
                                          ClockKind kind) {
    const auto time_of = [&](std::uint32_t row) { return times[row]; };
    const auto first_fall = std::ranges::is_sorted_until(rows, {}, time_of);
    if (first_fall == rows.end()) return std::nullopt;
    if (kind == ClockKind::cyclic) return *first_fall;
    if (std::ranges::is_sorted(rows, std::greater(), time_of)) {
        std::ranges::reverse(rows);
        return std::nullopt;
    }

    std::vector<std::uint32_t> places(rows.size());
    std::iota(places.begin(), places.end(), 0);
    std::ranges::stable_sort(places, {}, [&](std::uint32_t place) { return time_of(rows[place]); });
    std::size_t rises = 0;
    std::size_t falls = 0;
    std::size_t seams = 0;
    for (std::size_t i = 1; i < rows.size(); ++i) {
        rises += time_of(rows[i]) > time_of(rows[i - 1]) ? 1 : 0;
        falls += time_of(rows[i]) < time_of(rows[i - 1]) ? 1 : 0;
        if (places[i] == places[i - 1] + 1 || places[i] + 1 == places[i - 1]) continue;
        if (time_of(rows[places[i]]) == time_of(rows[places[i - 1]])) return rows[places[i]];
        ++seams;
    }
    // A seam joins rows that were not neighbours. Shuffled, late or swapped rows make at most three for each turn of
    // the clock, whereas a restart makes one for nearly every row after it.
    if (kind != ClockKind::named && seams > 3 * std::min(rises, falls) + 1) return *first_fall;
    // A restart that stays below the first time leaves two stretches that sorting would only swap.
    const bool are_stretches = first_fall - rows.begin() > 1 && rows.end() - first_fall > 1;
    if (kind == ClockKind::relative && falls == 1 && seams == 1 && are_stretches) return *first_fall;
    for (std::uint32_t& place : places) place = rows[place];
    std::ranges::copy(places, rows.begin());
    return std::nullopt;
}

}  // namespace sketchwarp
