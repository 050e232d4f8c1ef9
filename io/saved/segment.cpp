#include "io/saved/segment.hpp"

#include <cmath>
#include <limits>

#include "core/finite.hpp"

namespace sketchwarp::saved {
namespace {

constexpr std::array<std::size_t, 4> value_bytes{1, 2, 4, 8};
/// Drawings run from 0 to 255, and quantised features from -127 to 127.
constexpr std::array<std::int32_t, 2> byte_origins{0, -128};

template <class Bytes>
std::vector<Bytes*> in_file_order(SegmentArrays<Bytes>& arrays) {
    std::vector all{&arrays.numbers, &arrays.labels, &arrays.id_ends, &arrays.ids, &arrays.strokes};
    for (PointArrays<Bytes>* set : {&arrays.points, &arrays.features}) {
        for (Bytes* array : {&set->origin, &set->types, &set->starts, &set->ends}) all.push_back(array);
        for (Bytes& pool : set->pools) all.push_back(&pool);
    }
    return all;
}

/// Calls `use` with a value of the C++ type.
void with_value_type(ValueType type, const auto& use) {
    switch (type) {
        case ValueType::byte: return use(std::uint8_t{});
        case ValueType::int16: return use(std::int16_t{});
        case ValueType::float32: return use(float{});
        case ValueType::float64: return use(double{});
    }
}

/// What decides the type of a series.
struct ValueRange {
    /// Whether all are 16-bit integers, as -0 is not. Only then are the ends known.
    bool is_whole = false;
    int lowest = 0;
    int highest = 0;

    bool fits_byte(int origin) const { return is_whole && lowest >= origin && highest <= origin + 255; }
};

ValueRange range_of(std::span<const double> values) {
    // Adding this leaves a small integer in the low bits of a double. Unlike a cast, it is defined for any value.
    constexpr double shift = 0x1.8p52;
    std::int16_t lowest = INT16_MAX;
    std::int16_t highest = INT16_MIN;
    std::uint64_t differences = 0;
    for (const double value : values) {
        const auto whole = static_cast<std::int16_t>(std::bit_cast<std::uint64_t>(value + shift));
        differences |= std::bit_cast<std::uint64_t>(value) ^ std::bit_cast<std::uint64_t>(static_cast<double>(whole));
        lowest = std::min(lowest, whole);
        highest = std::max(highest, whole);
    }
    return {differences == 0, lowest, highest};
}

ValueType narrowest_type(std::span<const double> values, ValueRange range, int origin) {
    if (range.is_whole) return range.fits_byte(origin) ? ValueType::byte : ValueType::int16;
    const auto is_float = [](double value) {
        return std::abs(value) <= std::numeric_limits<float>::max() && static_cast<float>(value) == value;
    };
    return std::ranges::all_of(values, is_float) ? ValueType::float32 : ValueType::float64;
}

PointArrays<std::string> encode_points(const Dataset& data) {
    if (data.points() > UINT32_MAX) fail("a series of over {} points cannot be saved in an index", UINT32_MAX);
    std::vector<ValueRange> ranges(data.size());
    for (std::size_t i = 0; i < data.size(); ++i) ranges[i] = range_of(data[i].values);
    const std::int32_t origin = std::ranges::max(byte_origins, {}, [&](int tried) {
        return std::ranges::count_if(ranges, [=](ValueRange range) { return range.fits_byte(tried); });
    });

    PointArrays<std::string> arrays;
    put<std::int32_t>(arrays.origin, origin);
    for (std::size_t i = 0, points = 0; i < data.size(); ++i) {
        const std::span<const double> values = data[i].values;
        const ValueType type = narrowest_type(values, ranges[i], origin);
        const double offset = type == ValueType::byte ? origin : 0;
        std::string& pool = arrays.pools[static_cast<std::size_t>(type)];
        put<ValueType>(arrays.types, type);
        put<std::uint32_t>(arrays.ends, points += data.length(i));
        with_value_type(type, [&]<class T>(T) {
            const std::size_t used = pool.size();
            put<std::uint32_t>(arrays.starts, used / sizeof(T) / data.dimensions());
            pool.resize(used + values.size() * sizeof(T));
            for (char* next = &pool[used]; const double value : values) {
                std::memcpy(next, bytes_of(static_cast<T>(value - offset)).data(), sizeof(T));
                next += sizeof(T);
            }
        });
    }
    return arrays;
}

std::string encode_strokes(const Dataset& data) {
    if (data.kind() != Dataset::Kind::sketches) return {};
    std::vector<std::uint8_t> bits((data.points() + 7) / 8);
    for (std::size_t i = 0, point = 0; i < data.size(); ++i) {
        for (const std::uint8_t flag : data.stroke_starts(i)) {
            bits[point / 8] |= (flag != 0 ? 1U : 0U) << point % 8;
            ++point;
        }
    }
    return {bits.begin(), bits.end()};
}

}  // namespace

StoredPoints::StoredPoints(const PointArrays<std::string_view>& arrays, std::size_t count, std::size_t dimensions,
                           std::string_view file)
    : arrays_(arrays), dimensions_(dimensions), file_(file) {
    std::size_t points = 0;
    for (std::size_t type = 0; type < pool_points_.size(); ++type)
        points += pool_points_[type] = arrays.pools[type].size() / value_bytes[type] / dimensions;
    if (arrays.origin.size() != 4 || arrays.types.size() != count || arrays.starts.size() != 4 * count ||
        arrays.ends.size() != 4 * count || points_before(count) != points)
        fail_as_damaged(file, "the points of a segment");
}

void StoredPoints::decode(std::size_t position, std::vector<double>& values) const {
    const Run found = run(position);
    const std::string_view pool = arrays_.pools[static_cast<std::size_t>(found.type)];
    const std::size_t first = found.start * dimensions_;
    // Subtracting 0 keeps a -0, as adding it would not.
    const double offset = found.type == ValueType::byte ? -origin() : 0;
    values.resize(found.length * dimensions_);
    with_value_type(found.type, [&]<class T>(T) {
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = load<T>(pool, first + i) - offset;
    });
    if (found.type >= ValueType::float32 && !all_finite(values)) fail_as_damaged(file_, "the values of a series");
}

Segment::Segment(std::string_view bytes, std::size_t count, std::size_t dimensions, std::size_t feature_dimensions,
                 std::string_view file)
    : count_(count), file_(file) {
    const std::vector<std::string_view*> all = in_file_order(arrays_);
    Cursor cursor(bytes, file, "the head of a segment");
    const std::string_view sizes = cursor.take(all.size() * sizeof(std::uint64_t));
    for (std::size_t i = 0; i < all.size(); ++i) *all[i] = cursor.take(load<std::uint64_t>(sizes, i));
    cursor.require(count <= bytes.size() && arrays_.numbers.size() == 8 * count && arrays_.labels.size() == 4 * count &&
                   (arrays_.id_ends.empty() || arrays_.id_ends.size() == 8 * count));
    points_ = StoredPoints(arrays_.points, count, dimensions, file);
    features_ = feature_dimensions == 0 ? points_ : StoredPoints(arrays_.features, count, feature_dimensions, file);
}

std::string_view Segment::id(std::size_t position) const {
    if (arrays_.id_ends.empty()) return {};
    const std::uint64_t start = position == 0 ? 0 : load<std::uint64_t>(arrays_.id_ends, position - 1);
    const auto end = load<std::uint64_t>(arrays_.id_ends, position);
    if (start > end || end > arrays_.ids.size()) fail_as_damaged(file_, "the id of a series");
    return arrays_.ids.substr(start, end - start);
}

void Segment::stroke_starts(std::size_t position, std::vector<std::uint8_t>& flags) const {
    flags.resize(points_.run(position).length);
    std::size_t point = points_.points_before(position);
    if (point + flags.size() > 8 * arrays_.strokes.size()) fail_as_damaged(file_, "the strokes of a sketch");
    for (std::uint8_t& flag : flags) {
        flag = load<std::uint8_t>(arrays_.strokes, point / 8) >> point % 8 & 1;
        ++point;
    }
}

std::string encode_segment(const SegmentContent& content) {
    SegmentArrays<std::string> arrays;
    for (const std::uint64_t number : content.numbers) put(arrays.numbers, number);
    for (const std::uint32_t label : content.labels) put<std::uint32_t>(arrays.labels, label);
    for (std::size_t i = 0; !content.ids.empty() && i < content.series.size(); ++i) {
        if (i < content.ids.size()) arrays.ids += content.ids[i];
        put(arrays.id_ends, arrays.ids.size());
    }
    arrays.strokes = encode_strokes(content.series);
    arrays.points = encode_points(content.series);
    if (content.features != nullptr) arrays.features = encode_points(*content.features);

    std::string bytes;
    for (const std::string* array : in_file_order(arrays)) put(bytes, array->size());
    for (const std::string* array : in_file_order(arrays)) bytes += *array;
    return bytes;
}

}  // namespace sketchwarp::saved
