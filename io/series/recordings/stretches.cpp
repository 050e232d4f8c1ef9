// Patterns that are cut from a recording.
#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "io/series/pairing.hpp"
#include "io/series/recordings/sources.hpp"
#include "io/series/recordings/stream.hpp"
#include "io/series/times.hpp"

namespace sketchwarp {
namespace {

/// The text as a time on the recording's clock.
double time_on_clock(const std::string& text, Times clock, const std::string& file, const ReadOptions& options) {
    if (clock == Times::none) fail<UsageError>("{} has no clock; give the stretch as positions, START:END", file);
    TimeColumn moment(options.dates);
    if (clock == Times::numbers) {
        if (const double number = parse_double(text).value_or(NAN); !std::isnan(number)) return number;
    } else if (moment.add(text) && !moment.has_two_readings() &&
               parse_moment(text)->has_date == (clock == Times::dates)) {
        return std::move(moment).take()[0];
    }
    fail<UsageError>("{} is not clearly a time on the clock of {}; write it as {}", excerpt(text), file,
                     clock == Times::numbers ? "a number"
                     : clock == Times::dates ? "2024-01-31 or 2024-01-31T10:00"
                                             : "10:00:00");
}

/// Gathers one stretch from the pieces of its recording.
class StretchCut {
public:
    StretchCut(const Stretch& stretch, const RecordingStream& stream, const ReadOptions& options)
        : stretch_(stretch), stream_(stream), options_(options) {
        if (!is_timed() && start_ >= end_)
            fail<UsageError>("the stretch {} has no points; its end is one past the last", title());
    }

    void add(const Piece& piece) {
        const std::size_t dimensions = stream_.model().dataset.dimensions();
        clock_ = stream_.recordings.back().times;
        file_ = stream_.file_name();
        if (is_timed()) locate(piece);
        seen_ = piece.start + piece.values.size() / dimensions;
        const std::size_t first = std::clamp(start_, piece.start, seen_) - piece.start;
        const std::size_t last = std::clamp(end_, piece.start, seen_) - piece.start;
        if (first == last) return;
        if (piece.follows_jump && !values_.empty()) {
            fail(
                "{}: the stretch {} holds a gap: before point {} the clock jumps from {} to {}; take another stretch, "
                "or give positions and ignore the clock with --time-column none",
                file_, title(), piece.start, time_text(last_time_, clock_), time_text(piece.times[0], clock_));
        }
        if (!piece.times.empty() && values_.empty()) first_time_ = piece.times[first];
        if (!piece.times.empty()) last_time_ = piece.times[last - 1];
        values_.insert(values_.end(), piece.values.data() + first * dimensions,
                       piece.values.data() + last * dimensions);
    }

    bool is_whole() const { return seen_ >= end_; }

    /// Comes after the last piece. A stretch of times may reach past the recording, and one of positions may not.
    std::span<const double> finish(std::size_t series, const Notes& tell) const {
        if (!is_timed() && !is_whole())
            fail<UsageError>("series {} of {} has {} points, so no stretch ends at {}", series, file_, seen_, end_);
        if (values_.empty()) {
            fail<UsageError>("series {} of {} has no points in the stretch {}, which stops before its second time",
                             series, file_, title());
        }
        refuse_missing_values();
        if (is_timed() && tell) {
            tell(fmt::format("the stretch {} is the points {}:{}, from {} to {}", title(), start_,
                             std::min(end_, seen_), time_text(first_time_, clock_), time_text(last_time_, clock_)));
        }
        return values_;
    }

private:
    static constexpr std::uint64_t unknown = UINT64_MAX;

    bool is_timed() const { return !stretch_.from.empty() || !stretch_.to.empty(); }
    std::string title() const {
        return is_timed() ? stretch_.from + ".." + stretch_.to : fmt::format("{}:{}", start_, end_);
    }

    /// The points stay successive even where the clock is put back.
    void locate(const Piece& piece) {
        const double from = time_on_clock(stretch_.from, clock_, file_, options_);
        const double to = time_on_clock(stretch_.to, clock_, file_, options_);
        for (std::size_t point = 0; point < piece.times.size() && end_ == unknown; ++point) {
            if (start_ == unknown && piece.times[point] >= from) start_ = piece.start + point;
            if (start_ != unknown && piece.times[point] >= to) end_ = piece.start + point;
        }
    }

    void refuse_missing_values() const {
        const Input& model = stream_.model();
        const std::size_t dimensions = model.dataset.dimensions();
        std::vector<bool> is_named(dimensions);
        std::string places;
        for (std::size_t at = 0; at < values_.size(); ++at) {
            const std::size_t channel = at % dimensions;
            if (std::isfinite(values_[at]) || is_named[channel]) continue;
            is_named[channel] = true;
            places += fmt::format(", {} at point {}",
                                  model.channels.empty() ? fmt::format("channel {}", channel + 1)
                                                         : quoted_name(model.channels[channel].name),
                                  start_ + at / dimensions);
        }
        if (places.empty()) return;
        fail("{}: the stretch {} holds a gap: there is no value of{}; {}, or fill the gaps with --missing interpolate",
             file_, title(), places.substr(1),
             std::ranges::count(is_named, false) > 0 ? "name the other channels with --channels"
                                                     : "take another stretch");
    }

    const Stretch& stretch_;
    const RecordingStream& stream_;
    const ReadOptions& options_;
    std::uint64_t start_ = is_timed() ? unknown : stretch_.start;
    std::uint64_t end_ = is_timed() ? unknown : stretch_.end;
    /// How many points of the recording have come.
    std::uint64_t seen_ = 0;
    std::vector<double> values_;
    std::string file_;
    Times clock_ = Times::none;
    double first_time_ = NAN;
    double last_time_ = NAN;
};

}  // namespace

Input read_stretches(const std::filesystem::path& path, std::size_t series, std::span<const Stretch> stretches,
                     const ReadOptions& options, const Notes& tell) {
    std::vector<StretchCut> cuts;
    PieceSink sink;
    RecordingStream stream(nullptr, sink, options);
    for (const Stretch& stretch : stretches) cuts.emplace_back(stretch, stream, options);
    struct Enough {};
    sink = [&](const Piece& piece) {
        if (piece.series < series) return;
        if (piece.series > series) throw Enough();
        for (StretchCut& cut : cuts) cut.add(piece);
        if (std::ranges::all_of(cuts, &StretchCut::is_whole)) throw Enough();
    };
    try {
        stream_source(path, stream, options);
    } catch (const Enough&) {  // NOLINT(bugprone-empty-catch): it only stops the reader.
    }
    if (series >= stream.recordings.size()) {
        fail<UsageError>("{} has no series {}: its indices run from 0 to {}", path.string(), series,
                         stream.recordings.size() - 1);
    }
    Input patterns = stream.model();
    patterns.dataset = Dataset(patterns.dataset.dimensions(), patterns.dataset.kind());
    for (const StretchCut& cut : cuts) patterns.dataset.add(cut.finish(series, tell));
    patterns.series = cuts.size();
    return patterns;
}

}  // namespace sketchwarp
