// Cuts the stream into rounds, and holds the points that the scans still need from one round to the next.
#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/finite.hpp"
#include "core/parallel.hpp"
#include "elastic/overflow.hpp"
#include "elastic/readout.hpp"
#include "elastic/rule.hpp"
#include "search/arguments.hpp"
#include "search/subsequences/scan.hpp"
#include "sketchwarp/subsequences/find.hpp"

namespace sketchwarp {
namespace subsequences {
namespace {

void require_sense_for_free_length(const FindOptions& options) {
    const Options& distance = options.distance;
    const auto refuse = [](std::string_view what) { fail<UsageError>("a search of free length {}", what); };
    if (options.znorm == true) refuse("compares raw values, as there is no window to z-normalise");
    if (options.window.value_or(Window{}) != Window{}) refuse("has no band, as a match has no fixed diagonal");
    if (!distance.measure.is_dtw()) refuse(fmt::format("is for dtw, not {}", distance.measure.name()));
    if (distance.steps != Steps::symmetric1) refuse("takes only the steps symmetric1");
    if (distance.normalised) refuse("cannot be normalised, as the best path to each end is chosen by its sum");
    if (distance.independent) refuse("cannot align channels independently, as they would start at different points");
    if (distance.own_kernel || distance.kernel != "auto") refuse("has its own engine, and takes no kernel");
}

Settings settings_of(const FindOptions& options, Dataset::Kind kind) {
    const bool is_fixed = options.length == MatchLength::fixed;
    if (!is_fixed) require_sense_for_free_length(options);
    require_valid_k(options.k.value_or(1));
    const double cutoff = options.cutoff.value_or(0);
    if (std::isnan(cutoff) || (cutoff < 0 && traits_of(options.distance.measure).total != Total::soft))
        fail<UsageError>("the cutoff must be 0 or more, not {}", cutoff);

    Options distance = options.distance;
    distance.window = options.window.value_or(is_fixed ? Window::parse("10%") : Window{});
    return {resolve(distance, kind), &kernel_of(distance), options.znorm.value_or(is_fixed),
            choose_threads(distance.threads)};
}

}  // namespace
}  // namespace subsequences

class Finder::State {
    using Position = subsequences::Position;
    using Stretch = subsequences::Stretch;

public:
    State(const Dataset& patterns, const FindOptions& options)
        : settings_(subsequences::settings_of(options, patterns.kind())),
          own_kernel_(options.distance.own_kernel),
          dimensions_(patterns.dimensions()),
          divisor_(divisor(settings_.options.distance(), dimensions_)),
          cutoff_(options.cutoff.value_or(infinity)) {
        if (patterns.empty()) fail("there are no patterns to search for");
        const bool is_fixed = options.length == MatchLength::fixed;
        // A sum whose quotient rounds to the cutoff or below is less than the next double up, times the divisor.
        const double widest_sum =
            std::min(std::nextafter(cutoff_, infinity) * divisor_, greatest_sum(settings_.options.cost));
        const subsequences::Selection none(options.k.value_or(options.cutoff ? SIZE_MAX : 1), widest_sum,
                                           options.keep_points);
        std::size_t longest = 0;
        for (const Series pattern : views_of(patterns)) {
            auto scan = is_fixed ? make_group_scan(pattern, settings_) : make_free_scan(pattern, settings_);
            if (!scan) scan = make_block_scan(pattern, settings_);
            searches_.push_back({std::move(scan), none, is_fixed ? pattern.length() : 0});
            longest = std::max(longest, pattern.length());
        }
        // A short round fits the cache and soon gives a firm limit, but many matches and many threads need a long one.
        const std::size_t patterns_a_round = 256 * std::min<std::size_t>(none.k(), 4) * settings_.threads;
        seam_ = std::max<std::size_t>(8 * longest, 4096);
        round_ = std::max(2 * seam_, std::min(patterns_a_round * longest, (1 << 21) / dimensions_));
    }

    /// Short pieces are gathered into rounds. Long ones are searched where they lie, and only their seams are copied.
    void add(std::span<const double> values, std::span<const double> times, const Progress& progress) {
        const Stretch piece{values, times, dimensions_, held().end()};
        const std::size_t count = piece.end() - piece.begin;
        if (values.size() != count * dimensions_)
            fail("{} values are not whole points of {} dimensions", values.size(), dimensions_);
        if (!times.empty() && times.size() != count) fail("there are {} times for {} points", times.size(), count);

        is_recording_ = true;
        const std::size_t fewest_new = count >= std::max<std::size_t>(round_ / 2, 1 << 17) ? seam_ : round_;
        while (true) {
            // A round has at least as many new points as old ones, so that no point is searched again and again.
            Position end = std::max(searched_ + std::max<Position>(fewest_new, searched_ - needed_), piece.begin);
            if (end > piece.end()) break;
            const bool is_in_piece = needed_ >= piece.begin;
            if (is_in_piece)
                end = std::clamp(searched_ + round_, end, piece.end());
            else
                hold(piece, end);
            const Position from = std::max(searched_, piece.begin);
            search(is_in_piece ? piece.part(needed_, end) : held(), false, [&](double share) {
                if (progress) progress(from - piece.begin + static_cast<std::size_t>(share * (end - from)), count);
            });
        }
        hold(piece, piece.end());
    }

    void end_recording(const Progress& progress) {
        const Stretch rest = held();
        const std::size_t count = rest.end() - searched_;
        search(rest, true, [&](double share) {
            if (progress) progress(static_cast<std::size_t>(share * count), count);
        });
        longest_recording_ = std::max(longest_recording_, rest.end() - recording_starts_.back());
        recording_starts_.push_back(rest.end());
        finite_.clear();
        is_in_gap_ = is_recording_ = false;
    }

    FindResult finish(const Progress& progress) {
        if (is_recording_) end_recording(progress);
        for (auto& [scan, selection, fixed_length] : searches_) {
            const std::size_t pattern = result_.matches.size();
            if (fixed_length > longest_recording_) {
                fail("pattern {} has {} points, but the longest recording has only {}", pattern, fixed_length,
                     longest_recording_);
            }
            std::vector<Occurrence>& matches = result_.matches.emplace_back(std::move(selection).matches());
            if (matches.empty() && cutoff_ == infinity && longest_finite_ >= std::max<std::size_t>(fixed_length, 1))
                throw Overflow(fmt::format("pattern {}", pattern), "every part of the recordings");
            for (Occurrence& match : matches) finish(match);
            std::erase_if(matches, [&](const Occurrence& match) { return match.distance > cutoff_; });
        }
        result_.points = searched_;
        return std::move(result_);
    }

private:
    struct Search {
        std::unique_ptr<subsequences::Scan> scan;
        subsequences::Selection selection;
        /// Or 0 if the length is free.
        std::size_t fixed_length;
    };

    Stretch held() const { return {held_values_, held_times_, dimensions_, held_begin_}; }

    /// Makes the held points those that are needed, up to `end` in the piece.
    void hold(const Stretch& piece, Position end) {
        const std::size_t dropped = std::min(needed_, held().end()) - held_begin_;
        held_values_.erase(held_values_.begin(), held_values_.begin() + dropped * dimensions_);
        held_times_.erase(held_times_.begin(), held_times_.begin() + std::min(dropped, held_times_.size()));
        held_begin_ = needed_;

        const Stretch more = piece.part(held().end(), end);
        held_values_.reserve((round_ + seam_) * dimensions_);
        held_values_.insert(held_values_.end(), more.values.begin(), more.values.end());
        if (held_times_.empty() && more.times.empty()) return;
        held_times_.resize(end - held_begin_, subsequences::no_time);
        std::ranges::copy_backward(more.times, held_times_.end());
    }

    void search(const Stretch& stretch, bool ends_recording, const std::function<void(double)>& tell_share) {
        find_gaps(stretch);
        std::size_t done = 0;
        const Progress progress = [&](std::size_t part, std::size_t whole) {
            tell_share((done + static_cast<double>(part) / whole) / searches_.size());
        };
        Position needed = searched_ = stretch.end();
        for (Search& each : searches_) {
            needed = std::min(needed, each.scan->search({stretch, finite_, ends_recording, progress}, each.selection));
            ++done;
            progress(0, 1);
        }
        needed_ = std::max(needed_, needed);
        std::erase_if(finite_, [&](const subsequences::Interval& part) { return part.end < needed_; });
    }

    /// Among the points that no round has had.
    void find_gaps(const Stretch& stretch) {
        constexpr Position block = 256;
        const auto note = [&](Position begin, Position end) {
            if (!all_finite(stretch.series(begin, end).values)) return false;
            if (finite_.empty() || finite_.back().end < begin) finite_.push_back({begin, end});
            finite_.back().end = end;
            longest_finite_ = std::max(longest_finite_, end - finite_.back().begin);
            is_in_gap_ = false;
            return true;
        };
        for (Position begin = searched_; begin < stretch.end(); begin += block) {
            const Position end = std::min(begin + block, stretch.end());
            if (note(begin, end)) continue;
            for (Position at = begin; at < end; ++at) {
                if (note(at, at + 1)) continue;
                ++result_.points_in_gaps;
                result_.gaps += std::exchange(is_in_gap_, true) ? 0 : 1;
            }
        }
    }

    /// Turns its sum into a distance, and its place in the stream into one in a recording.
    void finish(Occurrence& match) const {
        match.distance /= divisor_;
        match.series = std::ranges::upper_bound(recording_starts_, match.start) - recording_starts_.begin() - 1;
        match.start -= recording_starts_[match.series];
        match.end -= recording_starts_[match.series];
    }

    subsequences::Settings settings_;
    /// Keeps the settings' kernel alive.
    std::shared_ptr<const Kernel> own_kernel_;
    std::size_t dimensions_;
    double divisor_;
    double cutoff_;
    std::vector<Search> searches_;
    /// How many new points a round usually has, and how many where it joins two long pieces.
    std::size_t round_ = 0;
    std::size_t seam_ = 0;

    /// The scans have had the points before `searched_`, and still need those from `needed_` on.
    Position needed_ = 0;
    Position searched_ = 0;
    Position held_begin_ = 0;
    std::vector<double> held_values_;
    std::vector<double> held_times_;
    std::vector<subsequences::Interval> finite_;
    bool is_in_gap_ = false;
    bool is_recording_ = false;

    std::vector<Position> recording_starts_{0};
    Position longest_recording_ = 0;
    Position longest_finite_ = 0;
    FindResult result_;
};

Finder::Finder(const Dataset& patterns, const FindOptions& options)
    : state_(std::make_unique<State>(patterns, options)) {}
Finder::Finder(Finder&&) noexcept = default;
Finder& Finder::operator=(Finder&&) noexcept = default;
Finder::~Finder() = default;

void Finder::add(std::span<const double> values, std::span<const double> times, const Progress& progress) {
    state_->add(values, times, progress);
}

void Finder::end_recording(const Progress& progress) { state_->end_recording(progress); }

FindResult Finder::finish(const Progress& progress) && { return state_->finish(progress); }

FindResult find(const Dataset& recordings, const Dataset& patterns, const FindOptions& options,
                const Progress& progress) {
    require_same_dimensions(patterns.dimensions(), recordings.dimensions());
    Finder finder(patterns, options);
    std::size_t before = 0;
    std::size_t done = 0;
    const auto tell = [&] {
        if (progress) progress(done, recordings.points());
    };
    for (const Series recording : views_of(recordings)) {
        finder.add(recording.values, {}, [&](std::size_t part, std::size_t) {
            done = before + part;
            tell();
        });
        done = before += recording.length();
        finder.end_recording([&](std::size_t, std::size_t) { tell(); });
    }
    return std::move(finder).finish();
}

}  // namespace sketchwarp
