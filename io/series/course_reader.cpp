// The course format: the count of sketches; then for each its class, its number of points, and a line
// "x y starts_a_stroke" a point.
#include <algorithm>

#include "core/text.hpp"
#include "io/digit_word.hpp"
#include "io/plain_numbers.hpp"
#include "io/series/readers.hpp"

namespace sketchwarp {
namespace {

constexpr std::string_view comment_marks = "#";

/// Reads a line "x y flag" with single spaces and short coordinates, as nearly all are. Returns the line's size, or 0
/// for another line. May read 11 bytes, wherever the line ends.
std::size_t read_short_point(const char* line, double* point, std::uint8_t& starts_stroke) {
    const unsigned flag = DigitWord(line).read_pair(' ', point);
    starts_stroke = line[flag] - '0';
    if (flag == 0 || starts_stroke > 1) return 0;
    if (line[flag + 1] == '\n') return flag + 2;
    return line[flag + 1] == '\r' && line[flag + 2] == '\n' ? flag + 3 : 0;
}

class CourseReader {
public:
    CourseReader(LineReader& lines, Collector& collector) : lines_(lines), collector_(collector) {}

    void read() {
        total_ = read_count("the number of sketches", max_series);
        collector_.expect(total_);
        while (collector_.count() < total_ && !collector_.full()) read_sketch();
        if (collector_.count() == total_ && lines_.next_filled(comment_marks)) {
            lines_.fail("the file goes on after the {} sketches that its first line counts", total_);
        }
    }

private:
    std::string_view next_line() {
        const auto line = lines_.next_filled(comment_marks);
        if (!line) {
            lines_.fail(
                "the file ends after {} whole sketches of the {} that its first line counts: it is truncated, "
                "or a count is wrong",
                collector_.count(), total_);
        }
        return *line;
    }

    std::size_t read_count(std::string_view what, std::size_t most) {
        const std::string_view line = next_line();
        if (line.find_first_not_of("0123456789") != std::string_view::npos) {
            lines_.fail("expected {}, not {}", what, excerpt(line));
        }
        const std::size_t count = parse_count(line).value_or(most + 1);
        if (count > most) lines_.fail("{}, {}, is over the limit of {}", what, excerpt(line), most);
        return count;
    }

    void read_sketch() {
        record_.label = next_line();
        record_.line = lines_.number();
        if (!parse_double(record_.label)) {
            lines_.fail("expected the class number of sketch {}, not {}: is the count of points before it wrong?",
                        collector_.count(), excerpt(record_.label));
        }
        const std::size_t length = read_count("the number of points", max_series_values / 2);
        for (std::size_t done = 0; done < length;) {
            make_room(length, done);
            done = read_short_points(done);
            if (done < record_.stroke_starts.size()) read_any_point(done++, length);
        }
        make_room(length, length);
        collector_.add(record_);
    }

    /// Memory follows the points that are there, not those that are claimed.
    void make_room(std::size_t length, std::size_t done) {
        constexpr std::size_t step = 4096;
        record_.stroke_starts.resize(std::min(length, done / step * step + step));
        record_.values.resize(2 * record_.stroke_starts.size());
    }

    std::size_t read_short_points(std::size_t first) {
        const std::string_view text = lines_.buffered();
        const std::size_t room = record_.stroke_starts.size();
        double* const values = record_.values.data();
        std::uint8_t* const stroke_starts = record_.stroke_starts.data();
        std::size_t used = 0;
        std::size_t point = first;
        for (; point < room; ++point) {
            const std::size_t size = read_short_point(text.data() + used, values + 2 * point, stroke_starts[point]);
            if (size == 0 || used + size > text.size()) break;
            used += size;
        }
        lines_.skip(used, point - first);
        return point;
    }

    void read_any_point(std::size_t point, std::size_t length) {
        spaced_ = next_line();
        std::ranges::replace(spaced_, '\t', ' ');
        numbers_.clear();
        if (!append_plain_numbers(spaced_, ' ', '.', numbers_) || numbers_.size() != 3 ||
            (numbers_[2] != 0 && numbers_[2] != 1)) {
            lines_.fail("expected 'x y 0' or 'x y 1' for point {} of the {} that sketch {} counts, not {}{}", point,
                        length, collector_.count(), excerpt(spaced_), lines_.truncation_hint());
        }
        record_.values[2 * point] = numbers_[0];
        record_.values[2 * point + 1] = numbers_[1];
        record_.stroke_starts[point] = numbers_[2] == 1 ? 1 : 0;
    }

    LineReader& lines_;
    Collector& collector_;
    std::size_t total_ = 0;
    Record record_{.dimensions = 2, .kind = Dataset::Kind::sketches};
    std::string spaced_;
    std::vector<double> numbers_;
};

}  // namespace

bool starts_like_course(LineReader& lines) {
    const LineReader::Lookahead ahead(lines);
    for (int count = 0; count < 3; ++count) {
        if (!parse_double(lines.next_filled(comment_marks).value_or(""))) return false;
    }
    return lines.next_filled(comment_marks).value_or("").find_first_of(" \t") != std::string_view::npos;
}

void read_course(LineReader& lines, Collector& collector) { CourseReader(lines, collector).read(); }

}  // namespace sketchwarp
