// The picture of a search for a pattern: where in the recordings it was found, and what was found there.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "plots/drawings/scene.hpp"
#include "sketchwarp/subsequences/find.hpp"
#include "sketchwarp/subsequences/recordings.hpp"

namespace sketchwarp::plots {

/// The lowest and the highest value of each run of points, over all recordings end to end. Runs are joined in pairs
/// whenever they grow too many, so its size is bounded.
class Overview {
public:
    static constexpr std::size_t most_channels = 4;
    static constexpr std::size_t most_runs = 2048;

    /// Without a value, `low` is above `high`.
    struct Range {
        double low = INFINITY;
        double high = -INFINITY;

        void include(Range other);
        bool is_empty() const { return low > high; }
    };

    /// Passes over values that are not finite.
    void add(std::span<const double> values, std::size_t dimensions);

    /// The runs of each of the first channels.
    const std::vector<std::vector<Range>>& channels() const { return channels_; }
    std::uint64_t run_length() const { return run_length_; }
    std::uint64_t points() const { return points_; }

private:
    std::vector<std::vector<Range>> channels_;
    std::uint64_t run_length_ = 1;
    std::uint64_t points_ = 0;
};

struct PatternMatches {
    /// What the caption calls the pattern.
    std::size_t number = 0;
    Series pattern;
    /// With the matches' points, and the pattern's position in it.
    const FindResult& result;
    std::size_t position = 0;
    bool znorm = true;
};

/// The recordings with every match marked, above each of the nearest 100 over the pattern, as they were compared.
Scene matches_scene(const Overview& overview, std::span<const Recording> recordings, const PatternMatches& found);

}  // namespace sketchwarp::plots
