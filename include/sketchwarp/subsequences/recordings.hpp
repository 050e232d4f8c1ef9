// Reads long recordings piece by piece, and the patterns to look for in them. docs/recordings.md has the rules.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "sketchwarp/read.hpp"

namespace sketchwarp {

/// What a recording's times are. Dates are seconds since 1970, and times of day seconds since midnight.
enum class Times { none, numbers, dates, of_day };

struct Recording {
    /// From an id column, or the name of a file in a folder that holds one recording. It may be empty.
    std::string id;
    Times times = Times::none;
    std::uint64_t points = 0;
};

/// Successive points of one recording, valid during the call that gets them.
struct Piece {
    /// Which recording, and where in it, both from 0.
    std::size_t series = 0;
    std::uint64_t start = 0;
    /// With the patterns' channels side by side. A missing value is a NaN.
    std::span<const double> values{};
    /// One for each point, or none.
    std::span<const double> times{};
    /// Whether the clock leapt before the first point, so that no match should span that place.
    bool follows_jump = false;
    /// How much of the input has been read, from 0 to 1; NaN if its size is unknown, as a pipe's is.
    double share = 0;
};

using PieceSink = std::function<void(const Piece&)>;

/// As `read_input`, but a narrow table or array has a point in each row, and constant channels stay until
/// `read_recordings` has seen whether they vary there.
Input read_patterns(const std::filesystem::path& path, const ReadOptions& options = {});

/// Points of a recording. `end` is one past the last.
struct Stretch {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    /// If given, these stand for `start` and `end`: each is the first point at that time or later, written as a table
    /// would have it.
    std::string from{};
    std::string to{};
};

/// A pattern from each stretch of one recording, which is read no further than the last of them. Throws UsageError if
/// a stretch is not within the recording, and Error if it holds a missing value or a jump of the clock. `tell` hears
/// which points a stretch of times has.
Input read_stretches(const std::filesystem::path& path, std::size_t series, std::span<const Stretch> stretches,
                     const ReadOptions& options = {}, const Notes& tell = {});

/// Hands the sink every point of a file, a folder or standard input, in order. Before the first piece the channels are
/// paired, and `patterns` loses those that are constant in both; it does not change after that. Throws an Error that
/// names the file, the line and the cause.
std::vector<Recording> read_recordings(const std::filesystem::path& path, Input& patterns, const PieceSink& sink,
                                       const ReadOptions& options = {});

/// As 2024-01-31 10:00:00.25, 10:00:00 or a number; empty if there is no time.
std::string time_text(double time, Times times);

}  // namespace sketchwarp
