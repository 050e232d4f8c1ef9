#include "io/series/tables/clock.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <utility>

#include "io/series/tables/date_parts.hpp"

namespace sketchwarp {
namespace {

constexpr std::string_view another_clock = "left out, as another clock";

/// How a column moves from each row of a series to the next.
struct Motion {
    Motion(const Column& column, const RowGroups& groups) {
        double last_step = NAN;
        groups.for_each_step(column.values, [&](double before, double after) {
            const double step = after - before;
            ++(step > 0 ? rises : step < 0 ? falls : pauses);
            if (step > 0 && std::abs(step - last_step) < 1e-6 * step) ++even_rises;
            last_step = step;
        });
    }

    std::size_t steps() const { return rises + falls + pauses; }

    std::size_t rises = 0;
    std::size_t falls = 0;
    std::size_t pauses = 0;
    /// Rises as large as the one before.
    std::size_t even_rises = 0;
};

class ClockFinder {
public:
    ClockFinder(LoadedTable& columns, RowGroups& groups, const SeriesTable& table, const Layout& layout,
                Collector& collector)
        : columns_(columns), groups_(groups), table_(table), layout_(layout), collector_(collector) {}

    std::optional<Column> run() {
        find_counters();
        gather_clocks();
        // A clock that cannot be read is not missed if another tells all the rows apart.
        if (!fault_.empty() && (clocks_.empty() || layout_.clock_is_given || Motion(choose(), groups_).pauses > 0))
            fail("{}; --time-column names another clock, or none to keep the order of the rows", fault_);
        if (clocks_.empty()) {
            refuse_unnamed_clock();
            return std::nullopt;
        }
        Column& clock = choose();
        const bool was_sorted = sort_by(clock);
        for (const Column* other : clocks_) {
            if (other != &clock) check_other_clock(*other, clock, was_sorted);
        }
        refuse_mixed_series(clock);
        collector_.account_for(clock.title, "clock");
        if (!was_sorted) {
            collector_.note(fmt::format(
                "the rows are put in the order of {}{}", clock.title,
                collector_.takes_recordings() ? "; positions count in time order, not in that of the rows" : ""));
        }
        return std::move(clock);
    }

private:
    [[noreturn]] void ask(RowNumber row, std::string_view cause) const {
        table_.fail_at(columns_.lines[row], "{}", cause);
    }

    /// A column such as "No." counts the rows if it rises evenly nearly throughout. Else it is a channel.
    void find_counters() {
        constexpr std::size_t fewest_steps = 8;
        for (Column& column : columns_.all) {
            if (column.role != ColumnRole::counter) continue;
            const Motion motion(column, groups_);
            const bool is_first = &column == columns_.all.data() && motion.rises == motion.steps();
            const bool counts =
                is_first || (motion.steps() >= fewest_steps && 4 * motion.even_rises > 3 * motion.steps());
            column.role = counts ? ColumnRole::unused : ColumnRole::value;
            if (counts) collector_.account_for(column.title, "left out, as it counts the rows");
        }
    }

    void gather_clocks() {
        for (Column& column : columns_.all) {
            if (column.role != ColumnRole::clock) continue;
            if (column.fault.empty() &&
                !std::ranges::all_of(column.values, [](double time) { return std::isnan(time); })) {
                clocks_.push_back(&column);
                continue;
            }
            // A time zone, or the names of days, may be text. Times that cannot be read may not.
            const bool is_of_words =
                column.holds == Column::Holds::text && !layout_.clock_is_given &&
                (!groups_.vary(column.values) || is_among(subject_of(column.name), " month day quarter "));
            if (!column.fault.empty() && !is_of_words) fault_ = column.fault;
            collector_.account_for(column.title, "left out, as it holds no times");
        }
        for (const Column* spare : join_date_parts(clocks_)) collector_.account_for(spare->title, another_clock);
    }

    /// The clock that tells most rows apart, then one that is not ambiguous, then the one most in order.
    Column& choose() const {
        Column* best = clocks_[0];
        std::tuple<std::size_t, bool, bool, std::size_t> best_merit;
        for (Column* clock : clocks_) {
            const Motion motion(*clock, groups_);
            const std::tuple merit(motion.rises + motion.falls, !clock->is_ambiguous, !wraps(*clock), motion.rises);
            if (merit <= best_merit) continue;
            best = clock;
            best_merit = merit;
        }
        if (best->is_ambiguous || (best->has_two_readings && collector_.takes_times())) {
            fail("{}: the dates of {} can be read in two ways; give --dates dmy, mdy or ymd", table_.name, best->title);
        }
        const auto gap = std::ranges::find_if_not(best->values, [](double time) { return std::isfinite(time); });
        if (gap != best->values.end()) {
            ask(gap - best->values.begin(),
                fmt::format("the row has no time in {}; --time-column none keeps the order of the rows", best->title));
        }
        return *best;
    }

    std::string text_columns() const {
        std::string titles;
        for (const Column& column : columns_.all) {
            if (column.holds == Column::Holds::text && groups_.vary(column.values))
                titles += fmt::format(", {}", column.title);
        }
        return titles.empty() ? "" : fmt::format(" (perhaps also{})", titles.substr(1));
    }

    ClockKind kind_of(const Column& clock) const {
        // Hours are in doubt while their AM or PM is in a column of its own.
        const auto is_of_half_days = [](const Column& column) {
            return column.holds == Column::Holds::text && is_among(name_key(column.texts.names()[0]), " am pm ");
        };
        if (wraps(clock) || std::ranges::any_of(columns_.all, is_of_half_days)) return ClockKind::cyclic;
        if (layout_.clock_is_given) return ClockKind::named;
        return clock.holds == Column::Holds::dates ? ClockKind::absolute : ClockKind::relative;
    }

    /// Returns whether the rows were in order already.
    bool sort_by(const Column& clock) {
        const bool is_sure = layout_.clock_is_given || clock.holds != Column::Holds::numbers ||
                             names_only_a_clock(clock.name) ||
                             (table_.index_levels > 0 && clock.name == table_.columns[table_.index_levels - 1]);
        // The points of each stroke may be numbered anew.
        const std::optional<std::size_t> stroke = layout_.first_with(ColumnRole::stroke);
        const auto falls = [&](RowNumber row, RowNumber next) {
            return clock.values[next] < clock.values[row] &&
                   !(stroke && columns_.all[*stroke].values[next] > columns_.all[*stroke].values[row]);
        };
        const auto is_put_back = [&](RowNumber row, RowNumber next) {
            return collector_.takes_recordings() && ends_summer_time(clock, clock.values[row], clock.values[next]);
        };
        const ClockKind kind = kind_of(clock);
        bool was_sorted = true;
        for (std::size_t group = 0; group < groups_.size(); ++group) {
            const std::span<RowNumber> rows = groups_[group];
            auto before_fall = std::ranges::adjacent_find(rows, falls);
            while (before_fall != rows.end() && is_put_back(before_fall[0], before_fall[1])) {
                collector_.note(summer_time_note(columns_.lines[before_fall[1]]));
                before_fall = std::adjacent_find(before_fall + 1, rows.end(), falls);
            }
            if (before_fall == rows.end()) continue;
            was_sorted = false;
            if (!is_sure) {
                ask(before_fall[1], fmt::format("{} runs backwards; name it with --time-column if it is the clock, or "
                                                "with --channels if it is measured",
                                                clock.title));
            }
            if (const auto restart = sort_by_time(rows, clock.values, kind)) {
                const bool may_be_sorted = kind == ClockKind::relative || kind == ClockKind::absolute;
                ask(*restart, fmt::format("the clock {} seems to start again; --id-column names what tells the series "
                                          "apart{}, and --time-column none keeps the order of the rows{}",
                                          clock.title, text_columns(),
                                          may_be_sorted ? ", or with the clock's name sorts them" : ""));
            }
        }
        return was_sorted;
    }

    /// What is named like a clock but does not keep time with it may be measured, as a reaction time is.
    void check_other_clock(const Column& other, const Column& clock, bool was_sorted) {
        const Motion motion(other, groups_);
        const bool may_be_measured = other.holds == Column::Holds::numbers && collector_.options().channels.empty();
        if (4 * motion.falls > motion.rises && !wraps(other) && !other.is_ambiguous &&
            (may_be_measured || !was_sorted)) {
            fail(
                "{}: {} and {} are named like clocks, but disagree; name the clock with --time-column, and what is "
                "measured with --channels",
                table_.name, clock.title, other.title);
        }
        collector_.account_for(other.title, another_clock);
    }

    /// Where most times come several times over, and a column with few values tells those rows apart, they are of
    /// several series or channels.
    void refuse_mixed_series(const Column& clock) const {
        const Motion motion(clock, groups_);
        if (2 * motion.pauses < motion.steps() || motion.pauses == 0) return;
        for (const Column& column : columns_.all) {
            if (column.role != ColumnRole::value || !tells_ties_apart(column, clock)) continue;
            fail(
                "{}: times come again with another {}; name that column with --id-column if it tells series apart, or "
                "with --channel-column (--time-column none keeps the rows as they are)",
                table_.name, column.title);
        }
    }

    bool tells_ties_apart(const Column& column, const Column& clock) const {
        std::set<double> all;
        for (std::size_t group = 0; group < groups_.size(); ++group) {
            std::set<double> at_one_time;
            double time = NAN;
            for (const RowNumber row : groups_[group]) {
                if (std::exchange(time, clock.values[row]) != clock.values[row]) at_one_time.clear();
                if (std::isnan(column.values[row]) || !at_one_time.insert(column.values[row]).second) return false;
                all.insert(column.values[row]);
            }
        }
        return column.holds == Column::Holds::text || 2 * all.size() <= column.values.size();
    }

    /// A clock of unknown name would swamp the signal. It shows as Unix times, or as a long first column that only
    /// rises.
    void refuse_unnamed_clock() const {
        constexpr std::size_t fewest_rises = 99;
        constexpr double unix_time_of_2001 = 1e9;
        const ReadOptions& options = collector_.options();
        const Positions values = layout_.with(ColumnRole::value);
        if (layout_.clock_is_given || !options.channels.empty() || options.dimensions || values.size() < 2) return;
        for (const std::size_t position : values) {
            const Column& column = columns_.all[position];
            const bool is_large = column.values[0] >= unix_time_of_2001;
            const bool is_first = position == values[0] && std::ranges::count(words_of(column.name), "x") == 0;
            if (column.holds != Column::Holds::numbers || !(is_large || is_first)) continue;
            const Motion motion(column, groups_);
            if (motion.falls > 0 || (is_large ? motion.rises == 0 : motion.pauses > 0 || motion.rises < fewest_rises))
                continue;
            fail(
                "{}: column {} only rises, as a clock does; name it with --time-column, or give none if it is measured",
                table_.name, column.title);
        }
    }

    LoadedTable& columns_;
    RowGroups& groups_;
    const SeriesTable& table_;
    const Layout& layout_;
    Collector& collector_;
    std::vector<Column*> clocks_;
    /// Of a column that is named like a clock and cannot be read as one.
    std::string fault_;
};

}  // namespace

std::optional<Column> order_by_time(LoadedTable& columns, RowGroups& groups, const SeriesTable& table,
                                    const Layout& layout, Collector& collector) {
    return ClockFinder(columns, groups, table, layout, collector).run();
}

}  // namespace sketchwarp
