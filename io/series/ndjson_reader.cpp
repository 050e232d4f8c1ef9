// Quick, Draw! drawings as JSON: an object a line, whose "drawing" holds [xs, ys] or [xs, ys, times] for each stroke.
#include <simdjson.h>

#include <array>
#include <cmath>

#include "core/text.hpp"
#include "io/digit_word.hpp"
#include "io/series/readers.hpp"

namespace sketchwarp {
namespace {

namespace json = simdjson::ondemand;

constexpr std::size_t max_depth = 64;
static_assert(LineReader::padding >= simdjson::SIMDJSON_PADDING);

class NdjsonReader {
public:
    NdjsonReader(LineReader& lines, Collector& collector) : lines_(lines), collector_(collector) {}

    void read() {
        while (!collector_.full()) {
            const auto line = lines_.next_filled("#");
            if (!line) return;
            record_.line = lines_.number();
            if (collector_.count() == 0 && (*line == "{" || line->starts_with('['))) return read_to_end(*line);
            read_document(*line);
        }
    }

private:
    template <class... Arguments>
    [[noreturn]] void refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
        fail("{}:{}: drawing {} {}", lines_.name(), record_.line, collector_.count(),
             fmt::format(format, std::forward<Arguments>(arguments)...));
    }

    /// The file is one JSON value over many lines: a drawing, or an array of them.
    void read_to_end(std::string_view first_line) {
        std::string text(first_line);
        while (const auto line = lines_.next_filled()) {
            (text += '\n') += *line;
            if (text.size() > LineReader::max_line_bytes) {
                refuse("is in a JSON value over the limit of {} MiB; write a drawing a line",
                       LineReader::max_line_bytes >> 20);
            }
        }
        text.append(LineReader::padding, ' ');
        read_document({text.data(), text.size() - LineReader::padding});
    }

    /// The text is followed by padding.
    void read_document(std::string_view text) {
        try {
            json::document document = parser_.iterate(text.data(), text.size(), text.size() + LineReader::padding);
            if (text.starts_with('[')) {
                for (auto drawing : document.get_array()) {
                    if (collector_.full()) return;
                    add_drawing(drawing.get_object());
                }
            } else {
                add_drawing(document.get_object());
            }
            if (document.current_location().error() == simdjson::SUCCESS)
                lines_.fail("more follows the end of the JSON value");
        } catch (const simdjson::simdjson_error& error) {
            if (lines_.lacks_line_end() && !text.ends_with(text.starts_with('[') ? ']' : '}')) refuse("is truncated");
            if (error.error() == simdjson::INCORRECT_TYPE) {
                refuse(R"(is not a JSON object such as {{"word": "sun", "drawing": [[[x, ...], [y, ...]], ...]}})");
            }
            refuse("is not valid JSON: {}", error.what());
        }
    }

    void add_drawing(json::object drawing) {
        record_.values.clear();
        record_.stroke_starts.clear();
        record_.has_times = false;
        std::size_t drawings = 0;
        bool has_word = false;
        for (auto field : drawing) {
            const std::string key = lower_case(field.unescaped_key().value());
            if (key == "drawing") {
                for (auto stroke : field.value().get_array()) add_stroke(stroke.get_array());
                ++drawings;
            } else if (key == "word") {
                set_label(field.value());
                has_word = true;
            } else {
                skip(field.value(), 1);
            }
        }
        if (drawings != 1) refuse(R"(must have one key "drawing", and has {})", drawings);
        if (!has_word) collector_.label_by_file_name(record_);
        collector_.add(record_);
    }

    void skip(json::value value, std::size_t depth) const {
        if (depth > max_depth) refuse("is nested deeper than the limit of {}", max_depth);
        const json::json_type type = value.type();
        if (type == json::json_type::array) {
            for (auto element : value.get_array()) skip(element.value(), depth + 1);
        } else if (type == json::json_type::object) {
            for (auto field : value.get_object()) skip(field.value(), depth + 1);
        }
    }

    void set_label(json::value word) {
        const std::string_view token = trim(word.raw_json_token());
        if (token == "null") {
            record_.label.clear();
        } else {
            record_.label = parse_double(token) ? token : word.get_string().value();
        }
    }

    void add_stroke(json::array stroke) {
        std::size_t axes = 0;
        std::array<std::size_t, 3> lengths{};
        const std::size_t first = record_.stroke_starts.size();
        for (auto axis : stroke) {
            if (axes == lengths.size()) refuse("has a stroke with more than x, y and times");
            lengths[axes] = axes < 2 ? read_axis(axis.get_array(), 2 * first + axes) : count_times(axis.get_array());
            ++axes;
        }
        if (lengths[0] != lengths[1]) refuse("has a stroke with {} x and {} y coordinates", lengths[0], lengths[1]);
        if (axes == 3 && lengths[2] != lengths[0])
            refuse("has a stroke with {} points and {} times", lengths[0], lengths[2]);
        record_.has_times |= axes == 3;
        record_.values.resize(2 * (first + lengths[0]));
        record_.stroke_starts.resize(first + lengths[0]);
        if (lengths[0] > 0) record_.stroke_starts[first] = 1;
    }

    /// Fills every second value from `first` on, and may leave the values longer. Returns how many it filled.
    std::size_t read_axis(json::array axis, std::size_t first) {
        constexpr std::size_t growth = 32;
        std::size_t place = first;
        for (auto element : axis) {
            if (place >= record_.values.size()) record_.values.resize(place + growth);
            record_.values[place] = coordinate(element.value());
            place += 2;
        }
        return (place - first) / 2;
    }

    std::size_t count_times(json::array times) const {
        std::size_t count = 0;
        for (auto time : times) {
            skip(time.value(), 1);
            ++count;
        }
        return count;
    }

    double coordinate(json::value value) const {
        const std::string_view token = value.raw_json_token();
        const DigitWord word(token.data());
        return word.is_integer(token.size()) ? word.integer(token.size()) : any_coordinate(token);
    }

    /// Python writes NaN and Infinity, although JSON has neither.
    double any_coordinate(std::string_view token) const {
        if (const auto number = parse_double(token)) return *number;
        token = trim(token);
        const auto number = token == "null" ? NAN : parse_double(token);
        if (token.starts_with('[')) refuse("is nested too deeply: a stroke is [[x, ...], [y, ...]]");
        if (!number) refuse("has the coordinate {}, which is not a number", excerpt(token));
        return *number;
    }

    LineReader& lines_;
    Collector& collector_;
    json::parser parser_;
    Record record_{.dimensions = 2, .kind = Dataset::Kind::sketches};
};

}  // namespace

void read_ndjson(LineReader& lines, Collector& collector) { NdjsonReader(lines, collector).read(); }

}  // namespace sketchwarp
