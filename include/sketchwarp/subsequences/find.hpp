// Exact search for patterns within long recordings. docs/find.md has the definitions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sketchwarp/dataset.hpp"
#include "sketchwarp/options.hpp"
#include "sketchwarp/progress.hpp"

namespace sketchwarp {

/// Whether a match is as long as its pattern, or may start and end anywhere.
enum class MatchLength { fixed, free };

struct FindOptions {
    /// The most matches for each pattern. By default 1, or with a cutoff, all that are within it.
    std::optional<std::size_t> k{};
    /// No match is farther than this.
    std::optional<double> cutoff{};
    MatchLength length = MatchLength::fixed;
    /// Whether the pattern and each window are z-normalised. By default they are, for a fixed length.
    std::optional<bool> znorm{};
    /// In place of `distance.window`. By default 10% for a fixed length; a free length has none.
    std::optional<Window> window{};
    /// The measure, the cost, the instruction set and the threads.
    Options distance{};
    /// Whether each match comes with its points.
    bool keep_points = false;
};

struct Occurrence {
    double distance = 0;
    /// Which recording, and where in it. `end` is one past the last point.
    std::size_t series = 0;
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    /// Of the first and the last point, or NaN if the recording came without times.
    double first_time = 0;
    double last_time = 0;
    /// As they were recorded, if they were asked for.
    std::vector<double> points{};
};

struct FindResult {
    /// For each pattern, its matches, nearest first. No two of one pattern overlap.
    std::vector<std::vector<Occurrence>> matches;
    /// Over all recordings. A gap is a run of points with a NaN or an infinity.
    std::uint64_t points = 0;
    std::uint64_t gaps = 0;
    std::uint64_t points_in_gaps = 0;
};

/// Searches recordings as they arrive, in memory that does not grow with their length. The result is that of brute
/// force, whatever the pieces, the instruction set and the threads. After any exception, it may only be destroyed.
///
/// What may still become a match must be held, so memory does grow in two cases: without k, while each match is
/// bettered by the next before it is final; and with a free length and `keep_points`, as long as one path goes on.
class Finder {
public:
    /// Copies the patterns. Throws UsageError for options that mean nothing together.
    Finder(const Dataset& patterns, const FindOptions& options);
    Finder(Finder&&) noexcept;
    Finder& operator=(Finder&&) noexcept;
    ~Finder();

    /// The next points of the current recording, with the patterns' dimensions, and a time for each or for none. No
    /// match includes a point with a NaN or an infinity. `progress` is told of these points alone.
    void add(std::span<const double> values, std::span<const double> times = {}, const Progress& progress = {});
    /// What is added after this belongs to the next recording.
    void end_recording(const Progress& progress = {});
    /// Ends the last recording. Throws Error if a pattern of fixed length is longer than every recording. A
    /// distance that overflows a double is no match, and it is an Error if that leaves none and there is no cutoff.
    FindResult finish(const Progress& progress = {}) &&;

private:
    class State;
    std::unique_ptr<State> state_;
};

/// The same for recordings in memory.
FindResult find(const Dataset& recordings, const Dataset& patterns, const FindOptions& options = {},
                const Progress& progress = {});

}  // namespace sketchwarp
