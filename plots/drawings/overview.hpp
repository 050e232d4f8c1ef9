// What is kept of long recordings, to draw them.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "sketchwarp/subsequences/recordings.hpp"

namespace sketchwarp::plots {

/// The lowest and the highest value of each run of points of one recording. Runs are joined in pairs whenever they grow
/// too many, so its size is bounded.
class Overview {
public:
    static constexpr std::size_t most_channels = 4;

    /// Without a value, `low` is above `high`.
    struct Range {
        double low = INFINITY;
        double high = -INFINITY;

        void include(Range other);
        bool is_empty() const { return low > high; }
    };

    /// The number must be even.
    explicit Overview(std::size_t most_runs = 2048) : most_runs_(most_runs) {}

    /// Passes over values that are not finite. Either every point of the recording has a time, or none has.
    void add(std::span<const double> values, std::size_t dimensions, std::span<const double> times = {});

    /// The runs of each of the first channels.
    const std::vector<std::vector<Range>>& channels() const { return channels_; }
    /// Of the first point of each run, if there is a clock.
    const std::vector<double>& times() const { return times_; }
    std::uint64_t run_length() const { return run_length_; }
    std::uint64_t points() const { return points_; }

private:
    void join_runs();

    std::size_t most_runs_;
    std::vector<std::vector<Range>> channels_;
    std::vector<double> times_;
    std::uint64_t run_length_ = 1;
    std::uint64_t points_ = 0;
};

/// One for each recording. After the first few hundred they are coarser, to save memory.
class Overviews {
public:
    void add(const Piece& piece, std::size_t dimensions);
    const Overview& operator[](std::size_t series) const { return all_[series]; }

private:
    std::vector<Overview> all_;
};

}  // namespace sketchwarp::plots
