#include "plots/drawings/matches.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "sketchwarp/features.hpp"

namespace sketchwarp::plots {
namespace {

class MatchesDrawer {
public:
    MatchesDrawer(const Overviews& overviews, std::span<const Recording> recordings, const PatternMatches& found)
        : overviews_(overviews), recordings_(recordings), found_(found) {}

    const auto& matches() const { return found_.result.matches[found_.position]; }

    Scene draw() && {
        const std::size_t count = matches().size();
        const std::size_t shown = std::min(count, most_tiles);
        const std::set<std::size_t> drawn = recordings_to_draw();
        write(fmt::format(
                  "Pattern {}: {} match{} in {}{}", found_.number, count, count == 1 ? "" : "es", found_.source,
                  drawn.size() < recordings_.size()
                      ? fmt::format(". {} of {} recordings, by their nearest matches", drawn.size(), recordings_.size())
                      : ""),
              {margin, margin / 2, width, text_height});
        double top = margin + text_height;
        for (const std::size_t series : drawn) top = draw_recording(series, top) + margin;
        if (shown > 0) {
            std::string names;
            for (std::size_t channel = 0; channel < channels() && found_.pattern.dimensions > 1; ++channel)
                names += (channel == 0 ? ". From the top: " : ", ") + channel_name(channel);
            if (found_.pattern.dimensions > channels())
                names += fmt::format(" (of {} channels)", found_.pattern.dimensions);
            write(fmt::format("{} (orange) over the pattern (blue), {}{}",
                              shown < count ? fmt::format("Each of the nearest {}", shown) : "Each match",
                              found_.znorm ? "z-normalised" : "as recorded", names),
                  {margin, top, width, text_height});
        }
        top += text_height + margin / 2;
        const Position size{(width + margin) / tiles_a_row - margin, 40 + 50.0 * static_cast<double>(channels())};
        double bottom = top;
        for (std::size_t rank = 0; rank < shown; ++rank) {
            const auto column = static_cast<double>(rank % tiles_a_row);
            if (column == 0) top = bottom;
            bottom =
                std::max(bottom, draw_match(rank, {margin + column * (size.x + margin), top, size.x, size.y}) + margin);
        }
        scene_.width = width + 2 * margin;
        scene_.height = bottom;
        return std::move(scene_);
    }

private:
    using Range = Overview::Range;

    static constexpr double width = 1100;
    static constexpr double margin = 16;
    static constexpr double text_height = 16;
    /// Left of a recording, for its channels' names and ranges.
    static constexpr double gutter = 120;
    static constexpr std::size_t most_recordings = 12;
    static constexpr std::size_t tiles_a_row = 5;
    static constexpr std::size_t most_tiles = 100;
    static constexpr Rgb text_colour{33, 37, 41};
    static constexpr Rgb recording_colour{110, 118, 128};
    static constexpr Rgb pattern_colour{0, 114, 178};
    static constexpr Rgb match_colour{213, 94, 0};
    static constexpr Rgb mark_colour{250, 200, 160};
    static constexpr Rgb other_mark_colour{253, 228, 200};
    static constexpr Rgb ground_colour{244, 245, 247};

    std::size_t channels() const { return std::min(found_.pattern.dimensions, Overview::most_channels); }
    void write(std::string text, const Box& box) { scene_.captions.push_back({box, std::move(text), text_colour}); }

    std::string channel_name(std::size_t channel) const {
        if (!found_.channels.empty()) return found_.channels[channel].name;
        return found_.pattern.dimensions > 1 ? fmt::format("channel {}", channel + 1) : "";
    }

    std::string recording_name(std::size_t series) const {
        return recordings_[series].id.empty() ? fmt::format("series {}", series) : recordings_[series].id;
    }

    std::set<std::size_t> recordings_to_draw() const {
        std::set<std::size_t> drawn;
        for (const auto& match : matches()) {
            if (drawn.size() < most_recordings) drawn.insert(match.series);
        }
        for (std::size_t series = 0; series < recordings_.size() && drawn.size() < most_recordings; ++series)
            drawn.insert(series);
        return drawn;
    }

    /// Points lie from one edge of the box to the other.
    static double x_of(double point, const Overview& curve, const Box& box) {
        const auto last = static_cast<double>(std::max<std::uint64_t>(curve.points() - 1, 1));
        return box.x + box.width * std::clamp(point / last, 0.0, 1.0);
    }

    /// Values are halved, so that no difference between them overflows.
    static double y_of(double value, Range range, const Box& box) {
        const double extent = range.high / 2 - range.low / 2;
        return box.y + box.height * (0.95 - 0.9 * (extent > 0 ? (value / 2 - range.low / 2) / extent : 0.5));
    }

    static Range range_of(const Overview& overview, std::size_t channel) {
        Range range;
        for (const Range run : overview.channels()[channel]) range.include(run);
        return range;
    }

    /// The line breaks at a run that has no value.
    void draw_curve(const Overview& curve, std::size_t channel, Range range, const Box& box, Rgb colour) {
        bool is_open = false;
        for (std::uint64_t point = 0; const Range run : curve.channels()[channel]) {
            const double x = x_of(static_cast<double>(point), curve, box);
            point += curve.run_length();
            if (!is_open && !run.is_empty()) scene_.lines.push_back({{}, 1.2, colour});
            is_open = !run.is_empty();
            if (is_open) scene_.lines.back().points.push_back({x, y_of(run.low, range, box)});
            if (run.high > run.low) scene_.lines.back().points.push_back({x, y_of(run.high, range, box)});
        }
    }

    /// Returns where it ends.
    double draw_recording(std::size_t series, double top) {
        const bool is_alone = recordings_.size() == 1;
        if (!is_alone) {
            write(recording_name(series), {margin + gutter, top, width - gutter, text_height});
            top += text_height;
        }
        const double lane = (channels() == 1 ? 160 : 100) * (is_alone ? 1 : 0.6);
        const Box all{margin + gutter, top + text_height + 8, width - gutter, lane * static_cast<double>(channels())};
        for (std::size_t channel = 0; channel < channels(); ++channel) {
            const Box box{all.x, all.y + lane * static_cast<double>(channel), all.width, lane - 3};
            const Range range = range_of(overviews_[series], channel);
            scene_.patches.push_back({box, ground_colour});
            draw_curve(overviews_[series], channel, range, box, recording_colour);
            const auto beside = [&](double share) {
                return Box{margin, box.y + share * (box.height - text_height), gutter - 4, text_height};
            };
            write(channel_name(channel), beside(0.5));
            if (range.is_empty()) continue;
            scene_.captions.push_back({beside(0), fmt::format("{:.6g}", range.high), recording_colour});
            scene_.captions.push_back({beside(1), fmt::format("{:.6g}", range.low), recording_colour});
        }
        draw_marks(series, all);
        return draw_axis(series, all);
    }

    /// Neighbours differ in shade and in the height of their bars. A rank is written above its mark unless a nearer
    /// match's is in the way.
    void draw_marks(std::size_t series, const Box& box) {
        constexpr double room = 28;
        std::vector<double> labelled;
        std::map<std::uint64_t, Box> marks;
        for (std::size_t rank = 1; rank <= matches().size(); ++rank) {
            const auto& match = matches()[rank - 1];
            if (match.series != series) continue;
            const double left = x_of(static_cast<double>(match.start) - 0.5, overviews_[series], box);
            const double extent =
                std::max(x_of(static_cast<double>(match.end) - 0.5, overviews_[series], box) - left, 2.0);
            const double middle = left + extent / 2;
            marks[match.start] = {left, box.y, extent, box.height - 3};
            if (rank <= most_tiles &&
                std::ranges::none_of(labelled, [&](double x) { return std::abs(x - middle) < room; })) {
                labelled.push_back(middle);
                write(std::to_string(rank), {middle - room / 2, box.y - 8 - text_height, room, text_height});
            }
        }
        bool is_raised = false;
        for (double last_end = 0; const auto& [start, mark] : marks) {
            is_raised = !is_raised && mark.x < last_end + 2;
            last_end = mark.x + mark.width;
            scene_.patches.push_back({mark, is_raised ? other_mark_colour : mark_colour});
            scene_.patches.push_back({{mark.x, mark.y - (is_raised ? 8 : 4), mark.width, 4}, match_colour});
        }
    }

    /// Round positions, or with a clock the starts of runs, whose times are known. Returns where it ends.
    double draw_axis(std::size_t series, const Box& box) {
        const Overview& overview = overviews_[series];
        const bool has_times = !overview.times().empty();
        const double room = has_times ? 190 : 90;
        const double bottom = box.y + box.height;
        std::uint64_t step = has_times ? overview.run_length() * (overview.times().size() / 5 + 1) : 1;
        while (overview.points() / step > 10) step = std::to_string(step)[0] == '2' ? step / 2 * 5 : step * 2;
        for (std::uint64_t point = 0; point < overview.points(); point += step) {
            const double x = x_of(static_cast<double>(point), overview, box);
            if (x + room / 2 > width + 2 * margin) break;
            scene_.lines.push_back({{{x, bottom - 3}, {x, bottom + 2}}, 1, text_colour});
            write(std::to_string(point), {x - room / 2, bottom + 2, room, text_height});
            if (!has_times) continue;
            write(time_text(overview.times()[point / overview.run_length()], recordings_[series].times),
                  {x - room / 2, bottom + 2 + text_height, room, text_height});
        }
        return bottom + (has_times ? 2 : 1) * text_height;
    }

    Overview as_compared(std::span<const double> values) const {
        Dataset data(found_.pattern.dimensions);
        data.add(values);
        if (found_.znorm) data = Features::parse("znorm").apply(data);
        Overview curve;
        curve.add(data.values(), data.dimensions());
        return curve;
    }

    /// Returns where its captions end.
    double draw_match(std::size_t rank, const Box& box) {
        const auto& match = matches()[rank];
        const Overview pattern = as_compared(found_.pattern.values);
        const Overview points = as_compared(match.points);
        scene_.patches.push_back({box, ground_colour});
        const double lane = box.height / static_cast<double>(channels());
        for (std::size_t channel = 0; channel < channels(); ++channel) {
            Range range = range_of(pattern, channel);
            range.include(range_of(points, channel));
            const Box inner{box.x + 4, box.y + lane * static_cast<double>(channel), box.width - 8, lane};
            draw_curve(pattern, channel, range, inner, pattern_colour);
            draw_curve(points, channel, range, inner, match_colour);
        }
        double below = box.y + box.height + 2;
        const auto add_line = [&](std::string text) {
            write(std::move(text), {box.x, below, box.width, text_height});
            below += text_height;
        };
        add_line(fmt::format("{}: {:.5g}", rank + 1, match.distance));
        if (recordings_.size() > 1) add_line(recording_name(match.series));
        add_line(fmt::format("points {}:{}", match.start, match.end));
        if (const Times clock = recordings_[match.series].times; clock != Times::none) {
            add_line("from " + time_text(match.first_time, clock));
            add_line("to " + time_text(match.last_time, clock));
        }
        return below;
    }

    const Overviews& overviews_;
    std::span<const Recording> recordings_;
    const PatternMatches& found_;
    Scene scene_;
};

}  // namespace

Scene matches_scene(const Overviews& overviews, std::span<const Recording> recordings, const PatternMatches& found) {
    return MatchesDrawer(overviews, recordings, found).draw();
}

}  // namespace sketchwarp::plots
