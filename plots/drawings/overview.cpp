#include "plots/drawings/overview.hpp"

#include <algorithm>

namespace sketchwarp::plots {

void Overview::Range::include(Range other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
}

void Overview::add(std::span<const double> values, std::size_t dimensions, std::span<const double> times) {
    channels_.resize(std::min(dimensions, most_channels));
    for (std::size_t point = 0; point * dimensions < values.size(); ++point, ++points_) {
        if (points_ == most_runs_ * run_length_) join_runs();
        const bool starts_run = points_ == channels_[0].size() * run_length_;
        if (starts_run && !times.empty()) times_.push_back(times[point]);
        for (std::size_t channel = 0; channel < channels_.size(); ++channel) {
            if (starts_run) channels_[channel].emplace_back();
            const double value = values[point * dimensions + channel];
            if (std::isfinite(value)) channels_[channel].back().include({value, value});
        }
    }
}

void Overview::join_runs() {
    run_length_ *= 2;
    for (std::vector<Range>& runs : channels_) {
        for (std::size_t run = 0; run < most_runs_ / 2; ++run) {
            runs[run] = runs[2 * run];
            runs[run].include(runs[2 * run + 1]);
        }
        runs.resize(most_runs_ / 2);
    }
    for (std::size_t run = 0; run < times_.size() / 2; ++run) times_[run] = times_[2 * run];
    times_.resize(times_.size() / 2);
}

void Overviews::add(const Piece& piece, std::size_t dimensions) {
    constexpr std::size_t most_fine = 256;
    constexpr std::size_t coarse_runs = 256;
    if (piece.series == all_.size()) all_.push_back(all_.size() < most_fine ? Overview() : Overview(coarse_runs));
    all_.back().add(piece.values, dimensions, piece.times);
}

}  // namespace sketchwarp::plots
