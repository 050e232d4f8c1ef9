#include <algorithm>
#include <array>
#include <cmath>

#include "io/annotations/readers.hpp"
#include "metrics/checks.hpp"

namespace sketchwarp {
namespace {

/// A detector's box may reach out of its image, but no share comes near this.
constexpr double largest_share = 2;
/// So many boxes do not all end beyond twice their start by chance.
constexpr std::size_t enough_to_tell_corners = 30;

/// A class and four numbers, or five with a score.
struct Line {
    std::uint32_t file = 0;
    std::uint32_t number = 0;
    std::uint32_t label = 0;
    std::uint32_t count = 0;
    std::array<double, 5> values{};

    std::span<const double> box_values(BoxFormat format) const {
        return std::span(values).subspan(format == BoxFormat::yolo ? 0 : count - 4, 4);
    }

    double score(BoxFormat format) const { return count == 4 ? 1 : values[format == BoxFormat::yolo ? 4 : 0]; }

    Box box(BoxFormat format) const {
        const std::span<const double> v = box_values(format);
        if (format == BoxFormat::text) return {v[0], v[1], v[2], v[3]};
        if (format == BoxFormat::text_corners) return box_between(v[0], v[1], v[2], v[3]);
        return {v[0] - v[2] / 2, v[1] - v[3] / 2, v[2], v[3]};
    }

    bool is_in_shares(BoxFormat format) const {
        return std::ranges::all_of(box_values(format), [](double value) { return std::abs(value) < largest_share; });
    }

    bool leaves_image(BoxFormat format) const {
        constexpr double slack = 0.05;
        const Box b = box(format);
        return std::min(b.x, b.y) < -slack || std::max(b.x + b.width, b.y + b.height) > 1 + slack;
    }
};

/// A class's name may have several words.
Line read_line(TableReader& table, NameIndex& classes) {
    const std::span<const std::string_view> words = table.cells();
    std::string name(words[0]);
    std::size_t first = 1;
    if (!parse_decimal(name)) {
        for (; first < words.size() && !parse_decimal(words[first]); ++first) name.append(" ").append(words[first]);
    }
    Line line{.number = static_cast<std::uint32_t>(table.line()),
              .label = classes[name],
              .count = static_cast<std::uint32_t>(words.size() - first)};
    if (line.count != 4 && line.count != 5) {
        table.fail("a box is a class and 4 numbers, or 5 with a score, but this line has {}", line.count);
    }
    for (std::size_t i = 0; i < line.count; ++i) line.values[i] = table.number(first + i);
    return line;
}

std::vector<Line> read_lines(const std::vector<BoxFile>& files, NameIndex& classes) {
    std::vector<Line> lines;
    for (std::uint32_t file = 0; file < files.size(); ++file) {
        InputFile input(files[file].name, files[file].bytes);
        LineReader text(input);
        TableReader table(text, {.separator = ' ', .comment_marks = "#"});
        while (table.next()) {
            lines.push_back(read_line(table, classes));
            lines.back().file = file;
            if (lines.back().count != lines[0].count) {
                table.fail("this line has {} numbers, but {}:{} has {}", lines.back().count, files[lines[0].file].name,
                           lines[0].number, lines[0].count);
            }
        }
    }
    return lines;
}

BoxFormat tell_format(const std::vector<Line>& lines, const std::vector<BoxFile>& files) {
    const auto count = [&](bool (Line::*holds)(BoxFormat) const, BoxFormat format) -> std::size_t {
        return std::ranges::count_if(lines, [&](const Line& line) { return (line.*holds)(format); });
    };
    if (2 * count(&Line::is_in_shares, BoxFormat::text) > lines.size()) {
        if (count(&Line::leaves_image, BoxFormat::yolo) > count(&Line::leaves_image, BoxFormat::yolo_score_first)) {
            fail(
                "{}: YOLO's score is last, but these boxes fit better with it first: give the format, yolo or "
                "yolo-score-first",
                files[0].name);
        }
        return BoxFormat::yolo;
    }
    const auto could_be_corners = [](const Line& line) {
        const Box box = line.box(BoxFormat::text_corners);
        return box.width > 0 && box.height > 0;
    };
    if (lines.size() >= enough_to_tell_corners && std::ranges::all_of(lines, could_be_corners)) {
        fail(
            "{}: the last two numbers of every box may be its size or its far corner: give the format, text or "
            "text-corners",
            files[0].name);
    }
    return BoxFormat::text;
}

Identity yolo_class(const std::string& text, const std::vector<std::string>& names) {
    const auto number = parse_count(text);
    if (!number) return {text};
    if (names.empty()) return {.id = std::to_string(*number)};
    if (*number >= names.size()) fail("there is no class {} among the {} that have names", *number, names.size());
    return {names[*number], std::to_string(*number)};
}

}  // namespace

Annotations parse_box_lines(const std::vector<BoxFile>& files, std::optional<BoxFormat> format,
                            const std::vector<std::string>& class_names) {
    NameIndex classes;
    const std::vector<Line> lines = read_lines(files, classes);
    const BoxFormat layout = format ? *format : tell_format(lines, files);
    Annotations annotations{.has_scores = !lines.empty() && lines[0].count == 5,
                            .in_shares = layout == BoxFormat::yolo || layout == BoxFormat::yolo_score_first};
    for (const BoxFile& file : files) annotations.images.push_back({{file.stem()}});
    annotations.boxes.reserve(lines.size());
    for (const Line& line : lines) {
        try {
            annotations.boxes.push_back({line.box(layout), line.file, line.label, line.score(layout)});
            require_valid(annotations.boxes.back().box);
            if (annotations.in_shares && !line.is_in_shares(layout)) fail("YOLO's numbers are shares, from 0 to 1");
            if (line.label < annotations.classes.size()) continue;
            const std::string& name = classes.names()[line.label];
            annotations.classes.push_back(annotations.in_shares ? yolo_class(name, class_names) : Identity{name});
        } catch (const Error& error) {
            fail("{}:{}: {}", files[line.file].name, line.number, error.what());
        }
    }
    return annotations;
}

}  // namespace sketchwarp
