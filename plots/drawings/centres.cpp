#include "plots/drawings/centres.hpp"

#include <algorithm>

namespace sketchwarp::plots {
namespace centres_drawing {
namespace {

constexpr Rgb text_colour{33, 37, 41};
constexpr Rgb member_colour{176, 196, 216};
constexpr Rgb centre_colour{213, 94, 0};
constexpr Rgb background{248, 249, 250};
constexpr double margin = 8;
constexpr double title_height = 20;

bool has_sketches(const Dataset& data) { return data.kind() == Dataset::Kind::sketches && data.dimensions() >= 2; }

/// A sketch's strokes, or one channel against time, by its least and greatest value in each of 400 runs. Values are
/// halved, so that no difference between them overflows.
Drawing lines_of(const Dataset& data, std::size_t index, std::size_t channel) {
    if (has_sketches(data)) {
        Drawing strokes = drawing_of(data, index);
        for (Stroke& stroke : strokes) {
            for (Position& point : stroke) point = point * 0.5;
        }
        return strokes;
    }
    const Series series = data[index];
    const auto at = [&](std::size_t i) { return Position{1.0 * i, -series.point(i)[channel] / 2}; };
    const std::size_t run = 1 + series.length() / 400;
    Stroke curve;
    for (std::size_t first = 0; first < series.length(); first += run) {
        std::size_t low = first;
        std::size_t high = first;
        for (std::size_t i = first; i < std::min(first + run, series.length()); ++i) {
            if (at(i).y < at(low).y) low = i;
            if (at(i).y > at(high).y) high = i;
        }
        curve.push_back(at(std::min(low, high)));
        if (low != high) curve.push_back(at(std::max(low, high)));
    }
    return {curve};
}

/// One channel of one group, in the data's own units.
std::vector<Scene::Line> panel_of(const Dataset& data, const Dataset& centres, const CentreGroup& group,
                                  std::size_t channel) {
    std::vector<Scene::Line> lines;
    const std::size_t shown = std::min<std::size_t>(group.members.size(), 40);
    for (std::size_t member = 0; member < shown; ++member) {
        for (Stroke& stroke : lines_of(data, group.members[member * group.members.size() / shown], channel))
            lines.push_back({std::move(stroke), 0.7, member_colour});
    }
    for (Stroke& stroke : lines_of(centres, group.centre, channel))
        lines.push_back({std::move(stroke), 2.2, centre_colour});
    return lines;
}

void add_panel(Scene& scene, std::vector<Scene::Line> lines, const Box& from, const Box& to, bool keep_aspect) {
    const auto share = [&](double offset, double extent) {
        const double span = keep_aspect ? std::max(from.width, from.height) : extent;
        return 0.5 + (span > 0 ? 0.92 * ((offset - extent / 2) / span) : 0);
    };
    scene.patches.push_back({to, background});
    for (Scene::Line& line : lines) {
        for (Position& point : line.points) {
            point = {to.x + to.width * share(point.x - from.x, from.width),
                     to.y + to.height * share(point.y - from.y, from.height)};
        }
        scene.lines.push_back(std::move(line));
    }
}

}  // namespace
}  // namespace centres_drawing

Scene centres_scene(const Dataset& data, const Dataset& centres, std::span<const CentreGroup> groups) {
    using centres_drawing::margin, centres_drawing::title_height;
    const std::size_t count = std::min<std::size_t>(groups.size(), 60);
    const bool sketches = centres_drawing::has_sketches(data);
    const std::size_t channels = sketches ? 1 : std::min<std::size_t>(data.dimensions(), 4);
    const std::size_t columns = std::min<std::size_t>(count, sketches ? 5 : 3);
    const double width = (sketches ? 240 : 400) * (count == 1 ? 2 : 1);
    const double height = sketches ? width : width / (channels == 1 ? 2 : 4);
    const Position pitch{width + margin, title_height + channels * (height + margin)};
    const std::size_t rows = (count + columns - 1) / columns;

    Scene scene{margin + columns * pitch.x, margin + rows * pitch.y};
    for (std::size_t channel = 0; channel < channels; ++channel) {
        std::vector<std::vector<Scene::Line>> panels;
        Drawing everything;
        for (const CentreGroup& group : groups.first(count)) {
            panels.push_back(centres_drawing::panel_of(data, centres, group, channel));
            for (const Scene::Line& line : panels.back()) everything.push_back(line.points);
        }
        const Box bounds = bounds_of(everything);
        for (std::size_t place = 0; place < count; ++place) {
            const std::size_t row = place / columns;
            const Position corner{margin + place % columns * pitch.x, margin + row * pitch.y};
            const Box box{corner.x, corner.y + title_height + channel * (height + margin), width, height};
            centres_drawing::add_panel(scene, std::move(panels[place]), bounds, box, sketches);
            if (channel == 0)
                scene.captions.push_back(
                    {{corner.x, corner.y, width, 16}, groups[place].title, centres_drawing::text_colour});
        }
    }
    return scene;
}

}  // namespace sketchwarp::plots
