#include "sketchwarp/dataset.hpp"

#include "core/fail.hpp"
#include "core/finite.hpp"

namespace sketchwarp {

Dataset::Dataset(std::size_t dimensions, Kind kind) : dimensions_(dimensions), kind_(kind) {
    if (dimensions == 0) fail<UsageError>("a series needs at least one dimension");
}

void Dataset::add(std::span<const double> values, std::string label, std::span<const std::uint8_t> stroke_starts) {
    require_finite_points(values, dimensions_, size());
    const std::size_t count = values.size() / dimensions_;
    if (kind_ == Kind::sketches) {
        if (!stroke_starts.empty() && stroke_starts.size() != count) {
            fail("sketch {} has {} points but {} stroke flags", size(), count, stroke_starts.size());
        }
        stroke_starts_.insert(stroke_starts_.end(), stroke_starts.begin(), stroke_starts.end());
        stroke_starts_.resize(points() + count);
        stroke_starts_[points()] = 1;
    }
    values_.append(values);
    starts_.push_back(points() + count);
    labels_.push_back(std::move(label));
}

void Dataset::reserve(std::size_t series, std::size_t points) {
    values_.reserve(points * dimensions_);
    if (kind_ == Kind::sketches) stroke_starts_.reserve(points);
    starts_.reserve(series + 1);
    labels_.reserve(series);
}

Dataset Dataset::select(std::span<const std::size_t> indices) const {
    Dataset chosen(dimensions_, kind_);
    std::size_t total = 0;
    for (const std::size_t index : indices) total += length(index);
    chosen.reserve(indices.size(), total);
    for (const std::size_t index : indices) chosen.add((*this)[index].values, label(index), stroke_starts(index));
    return chosen;
}

std::span<const std::uint8_t> Dataset::stroke_starts(std::size_t index) const {
    if (kind_ != Kind::sketches) return {};
    return std::span(stroke_starts_).subspan(starts_[index], length(index));
}

std::vector<Series> views_of(const Dataset& data) {
    std::vector<Series> views(data.size());
    for (std::size_t index = 0; index < views.size(); ++index) views[index] = data[index];
    return views;
}

}  // namespace sketchwarp
