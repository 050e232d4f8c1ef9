#include "plots/drawings/matches.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sketchwarp/features.hpp"

namespace sketchwarp::plots {
namespace {

class MatchesDrawer {
public:
    MatchesDrawer(const Overview& overview, std::span<const Recording> recordings, const PatternMatches& found)
        : overview_(overview), found_(found) {
        for (const Recording& recording : recordings) starts_.push_back(starts_.back() + recording.points);
    }

    const auto& matches() const { return found_.result.matches[found_.position]; }

    Scene draw() && {
        const std::size_t count = matches().size();
        const std::size_t shown = std::min(count, most_tiles);
        write(fmt::format("Pattern {}: {} match{} in {} points", found_.number, count, count == 1 ? "" : "es",
                          overview_.points()),
              {margin, margin / 2, width, text_height});
        double top = draw_overview(margin + 2 * text_height) + margin;
        if (shown > 0) {
            write(fmt::format("{} (orange) over the pattern (blue), {}{}",
                              shown < count ? fmt::format("Each of the nearest {}", shown) : "Each match",
                              found_.znorm ? "z-normalised" : "as recorded",
                              found_.pattern.dimensions > channels() ? ", in the first channels" : ""),
                  {margin, top, width, text_height});
        }
        top += text_height + margin / 2;
        const Position size{(width + margin) / tiles_a_row - margin, 40 + 50.0 * static_cast<double>(channels())};
        for (std::size_t rank = 0; rank < shown; ++rank) {
            draw_match(rank,
                       {margin + static_cast<double>(rank % tiles_a_row) * (size.x + margin), top, size.x, size.y});
            if (rank % tiles_a_row == tiles_a_row - 1 || rank + 1 == shown) top += size.y + 2 * text_height + margin;
        }
        scene_.width = width + 2 * margin;
        scene_.height = top;
        return std::move(scene_);
    }

private:
    using Range = Overview::Range;

    static constexpr double width = 1100;
    static constexpr double margin = 16;
    static constexpr double text_height = 16;
    static constexpr std::size_t tiles_a_row = 5;
    static constexpr std::size_t most_tiles = 100;
    static constexpr Rgb text_colour{33, 37, 41};
    static constexpr Rgb recording_colour{110, 118, 128};
    static constexpr Rgb pattern_colour{0, 114, 178};
    static constexpr Rgb match_colour{213, 94, 0};
    static constexpr Rgb mark_colour{250, 200, 160};
    static constexpr Rgb ground_colour{244, 245, 247};

    std::size_t channels() const { return overview_.channels().size(); }
    void write(std::string text, const Box& box) { scene_.captions.push_back({box, std::move(text), text_colour}); }

    double x_of(std::uint64_t point) const {
        return margin + width * static_cast<double>(point) / static_cast<double>(overview_.points());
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
        const auto last = static_cast<double>(std::max<std::uint64_t>(curve.points() - 1, 1));
        bool is_open = false;
        for (std::uint64_t point = 0; const Range run : curve.channels()[channel]) {
            const double x = box.x + box.width * static_cast<double>(point) / last;
            point += curve.run_length();
            if (!is_open && !run.is_empty()) scene_.lines.push_back({{}, 1.2, colour});
            is_open = !run.is_empty();
            if (is_open) scene_.lines.back().points.push_back({x, y_of(run.low, range, box)});
            if (run.high > run.low) scene_.lines.back().points.push_back({x, y_of(run.high, range, box)});
        }
    }

    /// Returns where it ends.
    double draw_overview(double top) {
        const double lane = channels() == 1 ? 160 : 100;
        const double bottom = top + lane * static_cast<double>(channels());
        scene_.patches.push_back({{margin, top, width, bottom - top}, ground_colour});
        for (std::size_t channel = 0; channel < channels(); ++channel) {
            const Box box{margin, top + lane * static_cast<double>(channel), width, lane};
            draw_curve(overview_, channel, range_of(overview_, channel), box, recording_colour);
        }
        draw_marks(top, bottom);
        draw_axis(top, bottom);
        return bottom + text_height;
    }

    /// A rank is written above its mark unless a nearer match's is in the way.
    void draw_marks(double top, double bottom) {
        constexpr double room = 28;
        std::vector<double> labelled;
        for (std::size_t rank = 1; const auto& match : matches()) {
            const double left = x_of(starts_[match.series] + match.start);
            const double extent = std::max(x_of(starts_[match.series] + match.end) - left, 2.0);
            const double middle = left + extent / 2;
            scene_.patches.push_back({{left, top, extent, bottom - top}, mark_colour});
            scene_.patches.push_back({{left, top - 6, extent, 6}, match_colour});
            if (rank <= most_tiles &&
                std::ranges::none_of(labelled, [&](double x) { return std::abs(x - middle) < room; })) {
                labelled.push_back(middle);
                write(std::to_string(rank), {middle - room / 2, top - 6 - text_height, room, text_height});
            }
            ++rank;
        }
    }

    /// Positions under one recording, and under several the numbers of those that have room.
    void draw_axis(double top, double bottom) {
        constexpr double room = 90;
        const auto tick = [&](std::uint64_t point, double from) {
            scene_.lines.push_back({{{x_of(point), from}, {x_of(point), bottom + 4}}, 1, text_colour});
        };
        if (starts_.size() == 2) {
            std::uint64_t step = 1;
            while (overview_.points() / step > 10) step = std::to_string(step)[0] == '2' ? step / 2 * 5 : step * 2;
            for (std::uint64_t point = 0; x_of(point) < margin + width - room / 3; point += step) {
                tick(point, bottom);
                write(std::to_string(point), {x_of(point) - room / 2, bottom + 4, room, text_height});
            }
            return;
        }
        for (std::size_t series = 0; series + 1 < starts_.size(); ++series) {
            const double left = x_of(starts_[series]);
            const double extent = x_of(starts_[series + 1]) - left;
            if (extent >= 4) tick(starts_[series], top);
            if (extent >= room) write(fmt::format("series {}", series), {left, bottom + 4, extent, text_height});
        }
    }

    Overview as_compared(std::span<const double> values) const {
        Dataset data(found_.pattern.dimensions);
        data.add(values);
        if (found_.znorm) data = Features::parse("znorm").apply(data);
        Overview curve;
        curve.add(data.values(), data.dimensions());
        return curve;
    }

    void draw_match(std::size_t rank, const Box& box) {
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
        const std::string series = starts_.size() > 2 ? fmt::format(" in series {}", match.series) : "";
        const double below = box.y + box.height + 2;
        write(fmt::format("{}: {:.5g}{}", rank + 1, match.distance, series), {box.x, below, box.width, text_height});
        write(fmt::format("{} to {}", match.start, match.end), {box.x, below + text_height, box.width, text_height});
    }

    const Overview& overview_;
    const PatternMatches& found_;
    /// Of each recording within the overview, and then its end.
    std::vector<std::uint64_t> starts_{0};
    Scene scene_;
};

}  // namespace

void Overview::Range::include(Range other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
}

void Overview::add(std::span<const double> values, std::size_t dimensions) {
    channels_.resize(std::min(dimensions, most_channels));
    for (std::size_t at = 0; at < values.size(); at += dimensions, ++points_) {
        const bool is_full = points_ == most_runs * run_length_;
        if (is_full) run_length_ *= 2;
        for (std::size_t channel = 0; channel < channels_.size(); ++channel) {
            std::vector<Range>& runs = channels_[channel];
            for (std::size_t run = 0; is_full && run < most_runs / 2; ++run) {
                runs[run] = runs[2 * run];
                runs[run].include(runs[2 * run + 1]);
            }
            if (is_full) runs.resize(most_runs / 2);
            if (points_ == runs.size() * run_length_) runs.emplace_back();
            if (const double value = values[at + channel]; std::isfinite(value)) runs.back().include({value, value});
        }
    }
}

Scene matches_scene(const Overview& overview, std::span<const Recording> recordings, const PatternMatches& found) {
    return MatchesDrawer(overview, recordings, found).draw();
}

}  // namespace sketchwarp::plots
