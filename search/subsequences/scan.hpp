#pragma once

#include <memory>
#include <vector>

#include "search/subsequences/selection.hpp"
#include "sketchwarp/kernel.hpp"

namespace sketchwarp::subsequences {

/// What all patterns of a search share, with no default left open.
struct Settings {
    KernelOptions options;
    const Kernel* kernel = nullptr;
    bool znorm = true;
    std::size_t threads = 1;

    /// A pattern or a window as it is compared: a view of `storage`, or of the series itself if it stays raw.
    Series prepared(Series series, std::vector<double>& storage) const;
};

/// The points that a scan is given at one time: some new ones, behind those that it asked to keep.
struct Round {
    Stretch stretch;
    /// The parts between gaps, in order. The first may begin before the stretch does.
    std::span<const Interval> finite;
    bool ends_recording = false;
    /// Told how much of this round is done.
    Progress progress;

    /// No window of this length that a later round completes starts before this.
    Position frontier(std::size_t length) const {
        return stretch.end() - (ends_recording ? 0 : std::min<Position>(stretch.end(), length - 1));
    }

    /// Calls `use(first, last)` for each range of starts, without `last`, whose windows touch no gap.
    void for_each_range_of_starts(Position from, std::size_t length, const auto& use) const {
        for (const Interval& part : finite) {
            const Position first = std::max(from, part.begin);
            if (first + length <= part.end) use(first, part.end - length + 1);
        }
    }
};

/// The search for one pattern.
class Scan {
public:
    virtual ~Scan() = default;

    /// Adds the matches that the round makes final. Returns the first point that the next round must have.
    virtual Position search(const Round& round, Selection& selection) = 0;
};

// The pattern is as the user gave it. The settings outlive the scan.

/// Windows of the pattern's length under any distance, by a kernel.
std::unique_ptr<Scan> make_block_scan(Series pattern, const Settings& settings);

/// The same, but quick for plain DTW in a band. Null for any other distance, for a named kernel, or without vectors.
std::unique_ptr<Scan> make_group_scan(Series pattern, const Settings& settings);

/// Any start and end, under plain DTW without a window.
std::unique_ptr<Scan> make_free_scan(Series pattern, const Settings& settings);

}  // namespace sketchwarp::subsequences
