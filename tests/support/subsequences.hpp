// The search for patterns by brute force, from its definition.
#pragma once

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

#include "sketchwarp/features.hpp"
#include "sketchwarp/subsequences/find.hpp"
#include "tests/support/definitions.hpp"

namespace sketchwarp::testing {

using Values = std::vector<double>;

/// A match's undivided distance, series, start and end, which is also the order of merit.
using Found = std::tuple<double, std::size_t, std::size_t, std::size_t>;

inline bool has_gap(std::span<const double> values) {
    return !std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

inline Values cut_out(Series series, bool znorm) {
    Dataset alone(series.dimensions);
    alone.add(series.values);
    if (znorm) alone = Features::parse("znorm").apply(alone);
    return {alone.values().begin(), alone.values().end()};
}

inline void add_every_window(std::vector<Found>& found, Series recording, std::size_t series, Series pattern,
                             const Distance& distance, bool znorm) {
    const Values prepared = cut_out(pattern, znorm);
    const std::size_t dimensions = pattern.dimensions;
    for (std::size_t start = 0, end = pattern.length(); end <= recording.length(); ++start, ++end) {
        const Series window{{recording.point(start), recording.point(end)}, dimensions};
        if (has_gap(window.values)) continue;
        const double sum = defined_sum({prepared, dimensions}, {cut_out(window, znorm), dimensions}, distance);
        found.emplace_back(sum, series, start, end);
    }
}

inline void add_every_end(std::vector<Found>& found, Series recording, std::size_t series, Series pattern, Cost cost) {
    // A sum and a negated start, so that the least is the latest among equals.
    using Path = std::pair<double, long>;
    const Path none{INFINITY, 0};
    std::vector<Path> before(pattern.length() + 1, none);
    for (std::size_t j = 0; j < recording.length(); ++j) {
        std::vector<Path> column(before.size(), none);
        if (!has_gap({recording.point(j), recording.dimensions})) {
            column[0] = {0, -static_cast<long>(j)};
            for (std::size_t i = 1; i < column.size(); ++i) {
                double sum = 0;
                for (std::size_t d = 0; d < pattern.dimensions; ++d) {
                    const double difference = pattern.point(i - 1)[d] - recording.point(j)[d];
                    sum += cost == Cost::mean_abs ? std::abs(difference) : difference * difference;
                }
                column[i] = std::min({column[i - 1], before[i - 1], before[i]});
                column[i].first += cost == Cost::euclidean ? std::sqrt(sum) : sum;
            }
            found.emplace_back(column.back().first, series, -column.back().second, j + 1);
        }
        before = column;
    }
}

/// Every candidate, best first. It does not depend on k, the cutoff, the instruction set or the threads.
inline std::vector<Found> every_candidate(const std::vector<Values>& recordings, Series pattern,
                                          const FindOptions& options) {
    Distance distance = Distance::of(options.distance);
    distance.window = options.window.value_or(Window::parse("10%"));
    std::vector<Found> found;
    for (std::size_t series = 0; series < recordings.size(); ++series) {
        const Series recording{recordings[series], pattern.dimensions};
        if (options.length == MatchLength::free)
            add_every_end(found, recording, series, pattern, distance.cost);
        else
            add_every_window(found, recording, series, pattern, distance, options.znorm.value_or(true));
    }
    std::ranges::sort(found);
    return found;
}

/// The matches among the candidates, with their sums divided.
inline std::vector<Found> defined_matches(const std::vector<Found>& candidates, const FindOptions& options,
                                          std::size_t dimensions) {
    const double divisor = defined_divisor(Distance::of(options.distance), dimensions);
    std::vector<Found> matches;
    for (const auto& [sum, series, start, end] : candidates) {
        if (matches.size() == options.k.value_or(options.cutoff ? SIZE_MAX : 1)) break;
        if (sum / divisor > options.cutoff.value_or(INFINITY)) break;
        bool is_clear = true;
        for (const auto& [_, its_series, its_start, its_end] : matches)
            is_clear &= its_series != series || its_end <= start || end <= its_start;
        if (is_clear) matches.emplace_back(sum / divisor, series, start, end);
    }
    return matches;
}

inline std::vector<Found> found_in(const std::vector<Occurrence>& matches) {
    std::vector<Found> found;
    found.reserve(matches.size());
    for (const Occurrence& match : matches) found.emplace_back(match.distance, match.series, match.start, match.end);
    return found;
}

}  // namespace sketchwarp::testing
