// A segment is an immutable run of a saved index's series, in the order of their numbers. It starts with the sizes of
// its arrays, in the order of the members below, and the arrays follow.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/saved/bytes.hpp"
#include "sketchwarp/dataset.hpp"

namespace sketchwarp::saved {

/// Each series is held in the first of these that loses no bit of it.
enum class ValueType : std::uint8_t { byte, int16, float32, float64 };

/// Where the values of one series lie in the pool of their type, in points.
struct Run {
    ValueType type = ValueType::byte;
    std::uint32_t start = 0;
    std::uint32_t length = 0;
};

/// The points of a segment's series, or their features. `Bytes` is a string while they are written, and a view after.
template <class Bytes>
struct PointArrays {
    /// One 32-bit integer, which is added to each byte.
    Bytes origin{};
    /// For each series: a ValueType; its start in that pool; and the points of all the series up to its end.
    Bytes types{};
    Bytes starts{};
    Bytes ends{};
    std::array<Bytes, 4> pools{};
};

template <class Bytes>
struct SegmentArrays {
    /// For each series: its number, in 64 bits, and its label's position in the catalogue, in 32.
    Bytes numbers{};
    Bytes labels{};
    /// For each series or for none: where its id ends in `ids`, in 64 bits.
    Bytes id_ends{};
    Bytes ids{};
    /// For sketches, a bit for each point, lowest first: whether it starts a stroke.
    Bytes strokes{};
    PointArrays<Bytes> points{};
    /// Empty if the features are `raw`.
    PointArrays<Bytes> features{};
};

/// Reads the points or the features of a segment. Each series is checked as it is asked for.
class StoredPoints {
public:
    StoredPoints() = default;
    StoredPoints(const PointArrays<std::string_view>& arrays, std::size_t count, std::size_t dimensions,
                 std::string_view file);

    /// It has a point, and lies within its pool.
    Run run(std::size_t position) const {
        const std::uint32_t before = points_before(position);
        const auto end = load<std::uint32_t>(arrays_.ends, position);
        const auto type = load<std::uint8_t>(arrays_.types, position);
        const auto start = load<std::uint32_t>(arrays_.starts, position);
        if (end <= before || type >= pool_points_.size() || std::uint64_t{start} + (end - before) > pool_points_[type])
            fail_as_damaged(file_, "the place of a series");
        return {static_cast<ValueType>(type), start, end - before};
    }

    std::uint32_t points_before(std::size_t position) const {
        return position == 0 ? 0 : load<std::uint32_t>(arrays_.ends, position - 1);
    }

    /// The pool of bytes, in whole points.
    std::string_view bytes() const { return arrays_.pools[0].substr(0, pool_points_[0] * dimensions_); }
    double origin() const { return load<std::int32_t>(arrays_.origin, 0); }

    /// Replaces the values, with finite ones.
    void decode(std::size_t position, std::vector<double>& values) const;

private:
    PointArrays<std::string_view> arrays_;
    std::array<std::size_t, 4> pool_points_{};
    std::size_t dimensions_ = 1;
    std::string_view file_;
};

/// A view of a segment, made without touching its series. Positions are below `size()`. Whatever the bytes hold, it
/// reads only those, and throws an Error that names the file if they make no sense.
class Segment {
public:
    /// `feature_dimensions` is 0 if it has no features.
    Segment(std::string_view bytes, std::size_t count, std::size_t dimensions, std::size_t feature_dimensions,
            std::string_view file);

    std::size_t size() const { return count_; }
    std::uint64_t number(std::size_t position) const { return load<std::uint64_t>(arrays_.numbers, position); }
    std::uint32_t label(std::size_t position) const { return load<std::uint32_t>(arrays_.labels, position); }
    /// Empty if it has none.
    std::string_view id(std::size_t position) const;
    /// For a sketch, replaces the flags.
    void stroke_starts(std::size_t position, std::vector<std::uint8_t>& flags) const;

    const StoredPoints& points() const { return points_; }
    /// The points again, if it has no features.
    const StoredPoints& features() const { return features_; }

private:
    SegmentArrays<std::string_view> arrays_;
    std::size_t count_;
    std::string_view file_;
    StoredPoints points_;
    StoredPoints features_;
};

/// What goes into a segment. Each has an entry for every series, but there may be no features, and fewer ids.
struct SegmentContent {
    const Dataset& series;
    const Dataset* features;
    std::span<const std::uint64_t> numbers;
    std::span<const std::uint32_t> labels;
    std::span<const std::string> ids;
};

std::string encode_segment(const SegmentContent& content);

}  // namespace sketchwarp::saved
