#include "plots/drawings/centres.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "plots/drawings/outlines.hpp"

namespace sketchwarp::plots {
namespace centres_drawing {
namespace {

constexpr Rgb member_colour{176, 196, 216};
constexpr Rgb background{248, 249, 250};
constexpr double margin = 8;
constexpr double title_height = 20;
constexpr double text_height = 16;

/// One channel of one group.
class Panel {
public:
    Panel(const Dataset& data, const Dataset& centres, const CentreGroup& group, std::size_t channel)
        : data_(data), centres_(centres) {
        const std::size_t shown = std::min<std::size_t>(group.members.size(), 40);
        for (std::size_t member = 0; member < shown; ++member)
            add(data, group.members[member * group.members.size() / shown], channel);
        add(centres, group.centre, channel);
    }

    const Drawing& lines() const { return lines_; }

    void add_to(Scene& scene, const Box& bounds, const Box& box) {
        scene.patches.push_back({box, background});
        for (Stroke& line : lines_)
            outlines::fit(line, bounds, outlines::inset(box, margin), outlines::is_sketch(data_));
        for (std::size_t i = 0; i + 1 < lines_.size(); ++i)
            outlines::add_outline(scene, data_, indices_[i], lines_[i], member_colour, 0.45);
        outlines::add_outline(scene, centres_, indices_.back(), lines_.back(), outlines::orange, 1.5);
    }

private:
    void add(const Dataset& source, std::size_t index, std::size_t channel) {
        const Stroke outline = outlines::outline_of(source, index, channel);
        lines_.push_back(outlines::is_sketch(source) ? outline : outlines::extremes_of(outline));
        indices_.push_back(index);
    }

    const Dataset& data_;
    const Dataset& centres_;
    /// The centre comes last in both.
    Drawing lines_;
    std::vector<std::size_t> indices_;
};

/// Undoes the halving and the turn of `outline_of`.
std::string legend_of(std::span<const std::string> names, std::size_t channel, const Box& bounds) {
    return fmt::format("{}: {:.4g} to {:.4g}",
                       channel < names.size() ? names[channel] : fmt::format("channel {}", channel + 1),
                       0 - 2 * (bounds.y + bounds.height), 0 - 2 * bounds.y);
}

}  // namespace
}  // namespace centres_drawing

Scene centres_scene(const Dataset& data, const Dataset& centres, std::span<const CentreGroup> groups,
                    std::span<const std::string> channel_names) {
    using centres_drawing::margin, centres_drawing::title_height, centres_drawing::text_height;
    const std::size_t count = std::min<std::size_t>(groups.size(), 60);
    const bool sketches = outlines::is_sketch(data);
    const std::size_t channels = sketches ? 1 : std::min<std::size_t>(data.dimensions(), 4);
    const std::size_t columns = std::min<std::size_t>(count, sketches ? 5 : 3);
    const double width = (sketches ? 240 : 400) * (count == 1 ? 2 : 1);
    const double height = sketches ? width : width / (channels == 1 ? 2 : 4);
    const double channel_pitch = height + margin + (sketches ? 0 : text_height);
    const Position pitch{width + margin, title_height + channels * channel_pitch};
    const std::size_t rows = (count + columns - 1) / columns;

    Scene scene{margin + columns * pitch.x, margin + rows * pitch.y};
    for (std::size_t channel = 0; channel < channels; ++channel) {
        std::vector<centres_drawing::Panel> panels;
        Drawing everything;
        for (const CentreGroup& group : groups.first(count)) {
            const Drawing& lines = panels.emplace_back(data, centres, group, channel).lines();
            everything.insert(everything.end(), lines.begin(), lines.end());
        }
        const Box bounds = bounds_of(everything);
        const std::string legend = centres_drawing::legend_of(channel_names, channel, bounds);
        for (std::size_t place = 0; place < count; ++place) {
            const std::size_t row = place / columns;
            const Position corner{margin + place % columns * pitch.x, margin + row * pitch.y};
            const Box box{corner.x, corner.y + title_height + channel * channel_pitch, width, height};
            panels[place].add_to(scene, bounds, box);
            if (!sketches)
                scene.captions.push_back({{box.x, box.y + height + 2, width, text_height}, legend, outlines::ink});
            if (channel == 0)
                scene.captions.push_back(
                    {{corner.x, corner.y, width, text_height}, groups[place].title, outlines::ink});
        }
    }
    return scene;
}

}  // namespace sketchwarp::plots
