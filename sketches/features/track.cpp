#include "sketches/features/steps.hpp"

namespace sketchwarp::features {
namespace {

void transpose(std::span<const double> from, std::size_t columns, std::vector<double>& to) {
    const std::size_t rows = from.size() / columns;
    to.resize(from.size());
    for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t column = 0; column < columns; ++column) to[column * rows + row] = from[row * columns + column];
    }
}

}  // namespace

void Track::assign(const Dataset& data, std::size_t index) {
    transpose(data[index].values, data.dimensions(), values_);
    const auto starts = data.stroke_starts(index);
    stroke_starts_.assign(starts.begin(), starts.end());
    stroke_starts_.resize(data.length(index));
    path_.clear();
}

void Track::append_to(Dataset& data, std::string label) {
    transpose(values_, length(), spare_values_);
    data.add(spare_values_, std::move(label), stroke_starts_);
}

std::span<double> Track::edit() {
    path_.clear();
    return values_;
}

std::span<double> Track::add_channels(std::size_t count) {
    values_.resize(values_.size() + count * length());
    return std::span(values_).last(count * length());
}

const std::vector<Segment>& Track::path() {
    if (!path_.empty()) return path_;
    path_.push_back({position(0), position(0)});
    for (std::size_t i = 1; i < length(); ++i) {
        const Position from = position(i - 1);
        const Position to = position(i);
        path_.push_back({from, to, (to - from).length(), i, stroke_starts_[i] != 0});
    }
    return path_;
}

void Track::resample(std::size_t count) {
    const std::vector<Segment>& before = path();
    values_.resize(2 * count);
    stroke_starts_.resize(count);
    resample_path(before, count, spare_path_, [&](std::size_t i, const Segment& ahead) {
        values_[i] = ahead.from.x;
        values_[count + i] = ahead.from.y;
        stroke_starts_[i] = ahead.in_air ? 1 : 0;
    });
    path_.swap(spare_path_);
}

Drawing Track::drawing() const {
    Drawing drawing;
    for (std::size_t i = 0; i < length(); ++i) {
        if (i == 0 || stroke_starts_[i] != 0) drawing.emplace_back();
        drawing.back().push_back(position(i));
    }
    return drawing;
}

void Track::redraw(const Drawing& drawing) {
    Dataset redrawn(2, Dataset::Kind::sketches);
    add_drawing(redrawn, drawing);
    assign(redrawn, 0);
}

}  // namespace sketchwarp::features
