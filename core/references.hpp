#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sketchwarp/dataset.hpp"

namespace sketchwarp {

/// A view of series of small integers, a byte each: a value is `origin` plus its byte. Simplified drawings and
/// quantised features are such.
struct ByteSeries {
    /// Each point's coordinates lie side by side. There may be unused bytes between the series.
    std::span<const std::uint8_t> bytes;
    /// Of each series, in points. Every series has a point, and lies within the bytes.
    std::span<const std::uint32_t> starts;
    std::span<const std::uint32_t> lengths;
    std::size_t dimensions = 1;
    /// An integer of at most 32 bits.
    double origin = 0;
};

/// A view of references that are held either as a Dataset or as bytes.
class References {
public:
    References(const Dataset& data) : data_(&data), points_(data.points()) {}
    explicit References(const ByteSeries& bytes);

    /// One of these two is null.
    const Dataset* dataset() const { return data_; }
    const ByteSeries* bytes() const { return data_ != nullptr ? nullptr : &bytes_; }

    std::size_t size() const { return data_ != nullptr ? data_->size() : bytes_.lengths.size(); }
    std::size_t dimensions() const { return data_ != nullptr ? data_->dimensions() : bytes_.dimensions; }
    std::size_t length(std::size_t index) const {
        return data_ != nullptr ? data_->length(index) : bytes_.lengths[index];
    }
    std::size_t points() const { return points_; }
    std::size_t mean_length() const { return points_ / size(); }

    /// A view of the Dataset, or else of `storage`.
    Series at(std::size_t index, std::vector<double>& storage) const;

private:
    const Dataset* data_ = nullptr;
    ByteSeries bytes_;
    std::size_t points_;
};

/// The indices from `first` up to `last`, by length and then by index.
std::vector<std::size_t> sorted_by_length(const References& series, std::size_t first, std::size_t last);

/// A copy of the series, without labels. There is at least one.
Dataset dataset_of(std::span<const Series> series);

}  // namespace sketchwarp
