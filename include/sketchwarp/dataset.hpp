#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sketchwarp/value_block.hpp"

namespace sketchwarp {

/// A view of at least one point, with each point's coordinates side by side. All values are finite.
struct Series {
    std::span<const double> values;
    std::size_t dimensions = 1;

    std::size_t length() const { return values.size() / dimensions; }
    const double* point(std::size_t index) const { return values.data() + index * dimensions; }
};

/// Series of one number of dimensions and any lengths, each with a label, in one block of memory.
class Dataset {
public:
    /// Sketches are pen positions. They know where their strokes start, and their default cost is mean-abs.
    enum class Kind { series, sketches };

    explicit Dataset(std::size_t dimensions = 1, Kind kind = Kind::series);

    /// Appends a copy of a series; an empty label means that it has none. For a sketch, `stroke_starts` has a 1 for
    /// each point that starts a stroke and a 0 for the others; left empty, it means one stroke.
    /// Throws Error if the series has no point, ends within a point, or holds a NaN or an infinity.
    void add(std::span<const double> values, std::string label = {}, std::span<const std::uint8_t> stroke_starts = {});

    /// Makes room for this many series and points in all.
    void reserve(std::size_t series, std::size_t points);

    /// A copy of the series at these indices, in that order.
    Dataset select(std::span<const std::size_t> indices) const;

    std::size_t size() const { return labels_.size(); }
    bool empty() const { return labels_.empty(); }
    std::size_t dimensions() const { return dimensions_; }
    Kind kind() const { return kind_; }

    /// Valid until the next `add`.
    Series operator[](std::size_t index) const {
        return {values().subspan(starts_[index] * dimensions_, length(index) * dimensions_), dimensions_};
    }
    std::size_t length(std::size_t index) const { return starts_[index + 1] - starts_[index]; }
    std::size_t points() const { return starts_.back(); }
    /// Every value, series after series.
    std::span<const double> values() const { return values_.view(); }

    /// One flag a point for sketches; empty for other series.
    std::span<const std::uint8_t> stroke_starts(std::size_t index) const;

    const std::string& label(std::size_t index) const { return labels_[index]; }
    std::span<const std::string> labels() const { return labels_; }
    void set_label(std::size_t index, std::string label) { labels_[index] = std::move(label); }

private:
    std::size_t dimensions_;
    Kind kind_;
    ValueBlock values_;
    std::vector<std::uint8_t> stroke_starts_;
    std::vector<std::size_t> starts_{0};
    std::vector<std::string> labels_;
};

/// A view of each series.
std::vector<Series> views_of(const Dataset& data);

}  // namespace sketchwarp
