#include "harness/finding.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/text.hpp"

namespace sketchwarp::harness {
namespace {

/// Feeds pieces to a Finder. Where the clock jumps it adds a missing point, which the result then does not count.
class PieceSearch {
public:
    PieceSearch(const Input& patterns, const FindOptions& options, const Progress& progress)
        : patterns_(patterns), options_(options), progress_(progress) {}

    void add(const Piece& piece) {
        const std::size_t dimensions = patterns_.dataset.dimensions();
        const Progress within = progress_until(piece.share);
        if (!finder_) finder_.emplace(patterns_.dataset, options_);
        if (piece.series > 0 && piece.start == 0) finder_->end_recording(within);
        if (piece.start == 0) added_here_ = 0;
        if (piece.follows_jump) {
            added_.emplace_back(piece.series, piece.start + added_here_++);
            finder_->add(std::vector<double>(dimensions, NAN), piece.times.first(1), within);
        }
        finder_->add(piece.values, piece.times, within);
        points_ += piece.values.size() / dimensions;
        within(1, 1);
        share_ = piece.share;
    }

    FindResult finish() && {
        FindResult result = std::move(*finder_).finish(progress_until(share_));
        result.points -= added_.size();
        result.points_in_gaps -= added_.size();
        for (auto& matches : result.matches) {
            for (auto& match : matches) {
                const std::uint64_t shift = added_before({match.series, match.start}) - added_before({match.series, 0});
                match.start -= shift;
                match.end -= shift;
            }
        }
        return result;
    }

private:
    using Place = std::pair<std::size_t, std::uint64_t>;

    std::uint64_t added_before(Place place) const { return std::ranges::lower_bound(added_, place) - added_.begin(); }

    /// Spreads the progress of one call over the part of the input that was read for it.
    Progress progress_until(double share) const {
        return [this, share](std::size_t done, std::size_t total) {
            constexpr std::size_t whole = 1'000'000;
            if (!progress_) return;
            if (std::isnan(share)) return progress_(points_, 0);
            const double part = static_cast<double>(done) / static_cast<double>(std::max<std::size_t>(total, 1));
            progress_(static_cast<std::size_t>(std::lerp(share_, share, part) * whole), whole);
        };
    }

    const Input& patterns_;
    const FindOptions& options_;
    const Progress& progress_;
    /// Made at the first piece, as only then are the patterns' channels settled.
    std::optional<Finder> finder_;
    /// The added points, in order, as the Finder numbers them.
    std::vector<Place> added_;
    std::uint64_t added_here_ = 0;
    std::uint64_t points_ = 0;
    double share_ = 0;
};

}  // namespace

Found find_in_source(const DataSource& recordings, const ReadOptions& reading, Input& patterns,
                     const FindOptions& options, const Progress& progress, const PieceSink& watch) {
    PieceSearch search(patterns, options, progress);
    const auto take = [&](const Piece& piece) {
        search.add(piece);
        if (watch) watch(piece);
    };
    std::vector<Recording> read = read_recording_source(recordings, patterns, take, reading);
    return {std::move(search).finish(), std::move(read)};
}

void set_find_features(FindOptions& options, std::string_view name) {
    constexpr std::array<std::string_view, 2> names{"raw", "znorm"};
    options.znorm = find_name("choice of features", name, names) == 1;
}

MatchLength parse_match_length(std::string_view name) {
    constexpr std::array<std::string_view, 2> names{"fixed", "free"};
    return static_cast<MatchLength>(find_name("length", name, names));
}

}  // namespace sketchwarp::harness
