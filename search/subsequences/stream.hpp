// A search sees all recordings as one stream, in which a point's position counts on from one recording to the next.
#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <span>

#include "sketchwarp/dataset.hpp"

namespace sketchwarp::subsequences {

using Position = std::uint64_t;

inline constexpr double no_time = std::numeric_limits<double>::quiet_NaN();

/// The positions from `begin` up to, but without, `end`.
struct Interval {
    Position begin = 0;
    Position end = 0;
};

/// A possible match. Of two, the lesser is the better.
struct Candidate {
    /// The undivided distance.
    double sum = 0;
    Position start = 0;
    Position end = 0;
    double first_time = no_time;
    double last_time = no_time;

    bool operator<(const Candidate& other) const {
        return sum != other.sum ? sum < other.sum : start != other.start ? start < other.start : end < other.end;
    }
};

/// A view of consecutive points of one recording, which may have gaps.
struct Stretch {
    std::span<const double> values;
    /// One for each point, or none.
    std::span<const double> times;
    std::size_t dimensions = 1;
    Position begin = 0;

    Position end() const { return begin + values.size() / dimensions; }
    const double* point(Position at) const { return values.data() + (at - begin) * dimensions; }
    double time(Position at) const { return times.empty() ? no_time : times[at - begin]; }

    Series series(Position from, Position to) const { return {{point(from), point(to)}, dimensions}; }
    Stretch part(Position from, Position to) const {
        return {series(from, to).values, times.empty() ? times : times.subspan(from - begin, to - from), dimensions,
                from};
    }
    Candidate candidate(double sum, Position start, std::size_t length) const {
        return {sum, start, start + length, time(start), time(start + length - 1)};
    }
};

}  // namespace sketchwarp::subsequences
