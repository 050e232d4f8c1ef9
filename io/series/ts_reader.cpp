// The .ts format of aeon and sktime: @ lines, then a series a line, with colons between its dimensions and its label.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "io/series/readers.hpp"
#include "io/series/recordings/clock_steps.hpp"
#include "io/series/runs.hpp"
#include "io/series/times.hpp"
#include "sketchwarp/labels.hpp"

namespace sketchwarp {
namespace {

class TsReader {
public:
    TsReader(LineReader& lines, Collector& collector) : lines_(lines), collector_(collector), runs_(lines) {}

    void read() {
        while (read_header_line()) {
        }
        while (!collector_.full()) {
            const auto line = lines_.next_filled(ts_comment_marks);
            if (!line) break;
            read_series(*line);
        }
        jumps_.tell(collector_.options().notes, lines_.name(), jump_is_closed);
    }

private:
    /// Returns false at @data.
    bool read_header_line() {
        const auto line = lines_.next_filled();
        if (!line) lines_.fail("the file ends before @data");
        if (line->starts_with(ts_centres_comment))
            collector_.hold_centres(trim(line->substr(ts_centres_comment.size())));
        if (line->find_first_of(ts_comment_marks) == 0) return true;
        if (!line->starts_with('@')) lines_.fail("expected @data before {}", excerpt(*line));
        std::string_view rest = *line;
        const std::string tag = lower_case(take_word(rest));
        if (tag == "@timestamps") record_.has_times = take_truth(rest);
        if (tag == "@equallength") equal_lengths_ = take_truth(rest);
        if (tag == "@univariate" && take_truth(rest)) dimensions_ = 1;
        if (tag == "@dimensions" || tag == "@dimension") dimensions_ = count_in(rest);
        if (tag == "@serieslength") length_ = count_in(rest);
        if ((tag == "@classlabel" || tag == "@targetlabel") && take_truth(rest)) {
            labelled_ = true;
            while (!rest.empty()) classes_.insert(class_key(take_word(rest)));
        }
        return tag != "@data";
    }

    bool take_truth(std::string_view& text) const {
        const std::string word = lower_case(take_word(text));
        if (word != "true" && word != "false") lines_.fail("expected true or false, not {}", excerpt(word));
        return word == "true";
    }

    std::size_t count_in(std::string_view text) const {
        const std::size_t count = parse_count(text).value_or(max_series_values + 1);
        if (count > max_series_values) {
            lines_.fail("expected a count up to the limit of {}, not {}", max_series_values, excerpt(text));
        }
        return count;
    }

    static std::string class_key(std::string_view label) { return case_folded(canonical_label(label)); }

    void read_series(std::string_view line) {
        if (labelled_) take_label(line);
        for (std::size_t dimension = 0; !line.empty(); ++dimension) {
            if (record_.has_times) {
                take_timed_dimension(line, dimension);
            } else {
                runs_.add_list(take_until(line, ":"));
            }
        }
        const std::size_t length = runs_.move_into(record_);
        if (dimensions_ != 0 && record_.dimensions != dimensions_) {
            lines_.fail("the series has {} dimensions, but the header says {}", record_.dimensions, dimensions_);
        }
        if (equal_lengths_ && length_ != 0 && length != length_) {
            lines_.fail("the series has {} points, but @seriesLength is {}", length, length_);
        }
        if (record_.has_times) put_in_time_order();
        collector_.add(record_);
    }

    void take_label(std::string_view& line) {
        const std::size_t colon = line.rfind(':');
        if (colon == std::string_view::npos || line.find(',', colon) != std::string_view::npos) {
            lines_.fail("the series has no label after a colon{}", lines_.truncation_hint());
        }
        record_.label = line.substr(colon + 1);
        line = trim(line.substr(0, colon));
        // The header parts its labels by spaces, so it lists "sit down" as two.
        for (std::string_view rest = trim(record_.label);
             !classes_.empty() && (!rest.empty() || record_.label.empty());) {
            if (classes_.contains(class_key(take_word(rest)))) continue;
            lines_.fail("the label {} is not listed by @classLabel{}", excerpt(record_.label),
                        lines_.truncation_hint());
        }
    }

    /// Takes "(time,value),(time,value):". A time may hold colons.
    void take_timed_dimension(std::string_view& line, std::size_t dimension) {
        std::vector<std::string_view> times;
        for (bool more = true; more;) {
            line = trim(line);
            const std::size_t closing = line.find(')');
            const std::size_t comma = line.rfind(',', closing);
            if (!line.starts_with('(') || closing == std::string_view::npos || comma == std::string_view::npos) {
                lines_.fail("expected (time,value), not {}", excerpt(line));
            }
            times.push_back(trim(line.substr(1, comma - 1)));
            runs_.add_value(line.substr(comma + 1, closing - comma - 1));
            line = trim(line.substr(closing + 1));
            more = line.starts_with(',');
            if (more || line.starts_with(':')) line.remove_prefix(1);
        }
        runs_.end_dimension();
        if (dimension == 0) first_times_ = times;
        if (times != first_times_) lines_.fail("dimension {} has other times than dimension 0", dimension);
    }

    void put_in_time_order() {
        const ReadOptions& options = collector_.options();
        if (!options.time_columns.empty() && lower_case(options.time_columns[0]) == "none") return;
        constexpr std::string_view way_out = "--time-column none keeps the order of the points";
        TimeColumn column(options.dates);
        for (const std::string_view time : first_times_) {
            if (const auto number = parse_double(time); number && std::isfinite(*number)) {
                column.add(*number);
            } else if (!column.add(time)) {
                lines_.fail("{} is not a time; {}", excerpt(time), way_out);
            }
        }
        if (column.is_ambiguous(options.missing == Missing::interpolate) ||
            (column.has_two_readings() && collector_.takes_times()))
            lines_.fail("the dates can be read in two ways; give --dates dmy, mdy or ymd");
        const std::vector<double> times = std::move(column).take();
        std::vector<std::uint32_t> order(times.size());
        std::iota(order.begin(), order.end(), 0);
        ClockKind kind = ClockKind::relative;
        if (is_time_cell(first_times_[0]))
            kind = parse_moment(first_times_[0])->has_date ? ClockKind::absolute : ClockKind::cyclic;
        record_.clock = kind == ClockKind::relative ? Times::numbers
                        : kind == ClockKind::cyclic ? Times::of_day
                                                    : Times::dates;
        if (const auto restart = sort_by_time(order, times, kind))
            lines_.fail("the clock seems to start again at {}; {}", excerpt(first_times_[*restart]), way_out);
        const std::vector<double> values = std::exchange(record_.values, {});
        record_.times.clear();
        for (const std::uint32_t point : order) {
            record_.times.push_back(times[point]);
            std::copy_n(&values[point * record_.dimensions], record_.dimensions, std::back_inserter(record_.values));
        }
        if (!collector_.takes_recordings()) jumps_.add_all(record_.times, record_.clock);
    }

    LineReader& lines_;
    Collector& collector_;
    RunGatherer runs_;
    Record record_;
    LongSteps jumps_{jump_steps};
    bool labelled_ = false;
    bool equal_lengths_ = true;
    // 0 where the header is silent.
    std::size_t dimensions_ = 0;
    std::size_t length_ = 0;
    std::set<std::string> classes_;
    /// Of the current line's first dimension.
    std::vector<std::string_view> first_times_;
};

}  // namespace

void read_ts(LineReader& lines, Collector& collector) { TsReader(lines, collector).read(); }

}  // namespace sketchwarp
