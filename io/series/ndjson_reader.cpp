// Quick, Draw! drawings as JSON: an object a line, whose "drawing" holds [xs, ys] or [xs, ys, times] for each stroke.
#include <simdjson.h>

#include <cmath>

#include "io/series/readers.hpp"

namespace sketchwarp {
namespace {

namespace dom = simdjson::dom;

// The parser takes about 14 times the size of its text.
constexpr std::size_t max_json_bytes = 16 << 20;
static_assert(LineReader::padding >= simdjson::SIMDJSON_PADDING);

class NdjsonReader {
public:
    NdjsonReader(LineReader& lines, Collector& collector) : lines_(lines), collector_(collector) {}

    void read() {
        while (!collector_.full()) {
            const auto line = lines_.next_filled("#");
            if (!line) return;
            record_.line = lines_.number();
            if (collector_.count() == 0 && (*line == "{" || line->starts_with('['))) return read_document(*line);
            add_drawing(parse(*line));
        }
    }

private:
    template <class... Arguments>
    [[noreturn]] void refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
        fail("{}:{}: drawing {} {}", lines_.name(), record_.line, collector_.count(),
             fmt::format(format, std::forward<Arguments>(arguments)...));
    }

    /// The text is followed by padding.
    dom::element parse(std::string_view text) {
        dom::element root;
        const simdjson::error_code error = parser_.parse(text.data(), text.size(), false).get(root);
        if (error == simdjson::SUCCESS) return root;
        if (error == simdjson::CAPACITY) refuse("is in JSON longer than the limit of {} MiB", max_json_bytes >> 20);
        if (error == simdjson::DEPTH_ERROR) refuse("is nested deeper than the limit of {}", parser_.max_depth());
        const bool cut = lines_.lacks_line_end() && !text.ends_with('}') && !text.ends_with(']');
        refuse("is {}: {}", cut ? "truncated" : "not valid JSON", simdjson::error_message(error));
    }

    /// The file is one JSON value over many lines: a drawing, or an array of them.
    void read_document(std::string_view first_line) {
        std::string text(first_line);
        for (auto line = lines_.next(); line && text.size() <= max_json_bytes; line = lines_.next()) {
            (text += '\n') += *line;
        }
        text.append(simdjson::SIMDJSON_PADDING, ' ');
        const dom::element root = parse({text.data(), text.size() - simdjson::SIMDJSON_PADDING});
        dom::array drawings;
        if (root.get(drawings) != simdjson::SUCCESS) return add_drawing(root);
        for (const dom::element drawing : drawings) {
            if (!collector_.full()) add_drawing(drawing);
        }
    }

    void add_drawing(dom::element element) {
        dom::array strokes;
        if (element.at_key_case_insensitive("drawing").get(strokes) != simdjson::SUCCESS) {
            refuse("is not an object with an array named \"drawing\"");
        }
        record_.values.clear();
        record_.stroke_starts.clear();
        record_.has_times = false;
        for (const dom::element stroke : strokes) add_stroke(stroke);
        set_label(element);
        collector_.add(record_);
    }

    void set_label(dom::element element) {
        dom::element word;
        std::string_view text;
        if (element.at_key_case_insensitive("word").get(word) != simdjson::SUCCESS) {
            collector_.label_by_file_name(record_);
        } else if (word.get(text) == simdjson::SUCCESS || word.is_null()) {
            record_.label = text;
        } else if (word.is_number()) {
            record_.label = simdjson::minify(word);
        } else {
            refuse("has a \"word\" that is not text");
        }
    }

    void add_stroke(dom::element stroke) {
        dom::array axes;
        dom::array xs;
        dom::array ys;
        if (stroke.get(axes) != simdjson::SUCCESS || axes.size() > 3 || axes.at(0).get(xs) != simdjson::SUCCESS ||
            axes.at(1).get(ys) != simdjson::SUCCESS) {
            refuse("has a stroke that is not [xs, ys] or [xs, ys, times]");
        }
        const std::size_t length = xs.size();
        if (ys.size() != length) refuse("has a stroke with {} x and {} y coordinates", length, ys.size());
        if (axes.size() == 3) check_times(axes, length);
        if (length == 0) return;

        const std::size_t first = record_.stroke_starts.size();
        record_.stroke_starts.resize(first + length);
        record_.stroke_starts[first] = 1;
        record_.values.resize(2 * (first + length));
        double* point = &record_.values[2 * first];
        for (auto x = xs.begin(), y = ys.begin(); x != xs.end(); ++x, ++y, point += 2) {
            point[0] = coordinate(*x);
            point[1] = coordinate(*y);
        }
    }

    void check_times(dom::array axes, std::size_t length) {
        dom::array times;
        if (axes.at(2).get(times) != simdjson::SUCCESS || times.size() != length) {
            refuse("has a stroke of {} points without as many times", length);
        }
        record_.has_times = true;
    }

    double coordinate(dom::element element) const {
        double value = NAN;
        if (element.get(value) != simdjson::SUCCESS && !element.is_null()) refuse_coordinate(element);
        return value;
    }

    [[noreturn]] void refuse_coordinate(dom::element element) const {
        refuse("has the coordinate {}, which is not a number", excerpt(simdjson::minify(element)));
    }

    LineReader& lines_;
    Collector& collector_;
    dom::parser parser_{max_json_bytes};
    Record record_{.dimensions = 2, .kind = Dataset::Kind::sketches};
};

}  // namespace

void read_ndjson(LineReader& lines, Collector& collector) { NdjsonReader(lines, collector).read(); }

}  // namespace sketchwarp
