#include "sketches/features/steps.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace sketchwarp::features {
namespace {

template <class Function>
void edit_each_channel(Track& track, const Function& edit) {
    const std::span<double> values = track.edit();
    for (std::size_t at = 0; at < values.size(); at += track.length()) edit(values.subspan(at, track.length()));
}

/// Half of the range, which unlike the range cannot overflow.
double half_range(std::span<const double> values) {
    double low = values.front();
    double high = low;
    // std::minmax would branch on every pair.
    for (const double value : values) {
        low = std::min(low, value);
        high = std::max(high, value);
    }
    return high / 2 - low / 2;
}

/// Brings values of at most that half range to between -1 and 1, where squaring them is safe.
void shrink(std::span<double> values, double half) {
    const double origin = values.front() / 2;
    for (double& value : values) value = half > 0 ? (value / 2 - origin) / half : 0;
}

struct Moments {
    Position mean;
    Position variance;
};

/// Of the ink. Every segment's end counts a little too, for a sketch that is nothing but dots.
Moments moments_of(const std::vector<Segment>& path) {
    constexpr double weight_of_a_dot = 1e-9;
    const auto squares = [](Position p) { return Position{p.x * p.x, p.y * p.y}; };
    double mass = 0;
    Position sum;
    Position sum_of_squares;
    for (const Segment& segment : path) {
        const double ink = segment.in_air ? 0 : segment.length;
        const Position middle = (segment.from + segment.to) * 0.5;
        const Position spread = squares(segment.to - segment.from) * (1.0 / 12);
        mass += ink + weight_of_a_dot;
        sum = sum + middle * ink + segment.to * weight_of_a_dot;
        sum_of_squares = sum_of_squares + (squares(middle) + spread) * ink + squares(segment.to) * weight_of_a_dot;
    }
    const Position mean = sum * (1 / mass);
    return {mean, sum_of_squares * (1 / mass) - squares(mean)};
}

/// The cosine and sine of twice the segment's angle, times its length, which is not 0.
Position doubled_angle(const Segment& segment) {
    const Position step = segment.to - segment.from;
    return Position{step.x * step.x - step.y * step.y, 2 * step.x * step.y} * (1 / segment.length);
}

/// Appends, for each point, the weighted mean over its share of the path of what `integral` sums over a segment.
template <std::size_t count, class Function>
void add_means(Track& track, double weight, const Function& integral) {
    const std::size_t n = track.length();
    const std::vector<Segment>& path = track.path();
    const std::span<double> channels = track.add_channels(count);
    for (auto segment = path.begin(); segment != path.end();) {
        const std::size_t point = segment->point;
        double length = 0;
        Position sum;
        for (; segment != path.end() && segment->point == point; ++segment) {
            length += segment->length;
            if (segment->length > 0) sum = sum + integral(*segment);
        }
        if (length == 0) continue;
        channels[point] = weight * sum.x / length;
        if constexpr (count == 2) channels[n + point] = weight * sum.y / length;
    }
}

/// Ink by row, column and orientation, on a grid that covers a normalised sketch.
class InkGrid {
public:
    static constexpr std::size_t orientations = 4;
    using Cell [[gnu::vector_size(orientations * sizeof(float))]] = float;

    InkGrid(std::size_t rows, std::size_t columns)
        : rows_(rows), columns_(columns), cells_((rows + 1) * (columns + 1)) {}

    /// A segment as evenly spaced dabs of ink.
    struct Mark {
        Cell ink;
        Position from;
        Position step;
        int dabs;
    };

    static Mark mark_of(const Segment& segment) {
        constexpr double longest_dab = 0.35;
        const int dabs = 1 + static_cast<int>(std::min(segment.length / longest_dab, 32.0));
        const Position angle = doubled_angle(segment);
        const Position ink = angle * (segment.length / (dabs * (std::abs(angle.x) + std::abs(angle.y))));
        // The positive part, without a branch that no CPU could predict.
        const auto part = [](double value) { return static_cast<float>((value + std::abs(value)) / 2); };
        const Cell cell{part(ink.x), part(ink.y), part(-ink.x), part(-ink.y)};
        return {cell, segment.from, (segment.to - segment.from) * (1.0 / dabs), dabs};
    }

    void add(const Mark& mark) {
        for (int i = 0; i < mark.dabs; ++i) dab(mark.from + mark.step * (i + 0.5), mark.ink);
    }

    /// Blurred with the rows above and below.
    Cell at(std::size_t row, std::size_t column) const {
        const auto ink = [&](std::size_t r) { return cells_[r * (columns_ + 1) + column].ink; };
        return (row > 0 ? ink(row - 1) : Cell{}) * 0.2F + ink(row) * 0.6F + ink(row + 1) * 0.2F;
    }

private:
    /// Shares the ink among the four nearest cells. The grid has a spare row and column for shares of 0.
    void dab(Position place, const Cell& ink) {
        constexpr double reach = 2.1;
        const auto on_axis = [](double value, std::size_t cells) {
            return static_cast<float>(std::clamp(value * (0.5 / reach) + 0.5, 0.0, 1.0) * static_cast<int>(cells - 1));
        };
        const float x = on_axis(place.x, columns_);
        const float y = on_axis(place.y, rows_);
        const int column = static_cast<int>(x);
        const int row = static_cast<int>(y);
        const auto share = [&](int down, int right, float amount) {
            cells_[(row + down) * (columns_ + 1) + column + right].ink += ink * amount;
        };
        share(0, 0, (row + 1 - y) * (column + 1 - x));
        share(0, 1, (row + 1 - y) * (x - column));
        share(1, 0, (y - row) * (column + 1 - x));
        share(1, 1, (y - row) * (x - column));
    }

    std::size_t rows_;
    std::size_t columns_;
    struct Held {
        Cell ink;
    };
    std::vector<Held> cells_;
};

double mean_height(const Stroke& stroke) {
    return std::accumulate(stroke.begin(), stroke.end(), Position{}).y / stroke.size();
}

bool runs_backwards(const Stroke& stroke) {
    constexpr double widest_gap_of_a_loop = 0.3;
    double length = 0;
    double clockwise_area = 0;
    for (std::size_t i = 1; i < stroke.size(); ++i) {
        const Position from = stroke[i - 1] - stroke.front();
        const Position to = stroke[i] - stroke.front();
        length += (to - from).length();
        clockwise_area += from.x * to.y - to.x * from.y;
    }
    const Position gap = stroke.back() - stroke.front();
    return gap.length() < widest_gap_of_a_loop * length ? clockwise_area > 0 : gap.x + gap.y < 0;
}

}  // namespace

void znorm(Track& track) {
    edit_each_channel(track, [](std::span<double> values) {
        shrink(values, half_range(values));
        const double mean = std::accumulate(values.begin(), values.end(), 0.0) / values.size();
        for (double& value : values) value -= mean;
        const double variance = std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / values.size();
        if (variance == 0) return;
        for (double& value : values) value /= std::sqrt(variance);
    });
}

void derivative(Track& track) {
    edit_each_channel(track, [](std::span<double> values) {
        const std::size_t n = values.size();
        if (n < 3) {
            std::ranges::fill(values, values.back() - values.front());
            return;
        }
        double before = values[0];
        for (std::size_t i = 1; i + 1 < n; ++i) {
            const double slope = ((values[i] - before) + (values[i + 1] - before) / 2) / 2;
            before = std::exchange(values[i], slope);
        }
        values[0] = values[1];
        values[n - 1] = values[n - 2];
    });
}

void quantise(Track& track, double factor) {
    // Truncating a positive number rounds it in vector code, where std::round would be a call for each value.
    for (double& value : track.edit()) {
        value = static_cast<int>(std::min(254.0, std::max(0.0, value * factor + 127.5))) - 127;
    }
}

void normalise(Track& track, double evenness) {
    constexpr double least_variance = 1.0 / (256 * 256);
    const std::span<double> x = track.edit().first(track.length());
    const std::span<double> y = track.edit().last(track.length());
    const double half = std::max(half_range(x), half_range(y));
    shrink(x, half);
    shrink(y, half);
    const Moments ink = moments_of(track.path());
    const double shared = std::max((ink.variance.x + ink.variance.y) / 2, least_variance);
    const auto standardise = [&](std::span<double> values, double mean, double variance) {
        const double factor = std::pow(shared / std::max(variance, least_variance), evenness / 2) / std::sqrt(shared);
        for (double& value : values) value = (value - mean) * factor;
    };
    standardise(track.edit().first(track.length()), ink.mean.x, ink.variance.x);
    standardise(track.edit().last(track.length()), ink.mean.y, ink.variance.y);
}

void sort_strokes(Track& track) {
    Drawing drawing = track.drawing();
    std::ranges::stable_sort(drawing, {}, mean_height);
    track.redraw(drawing);
}

void orient_strokes(Track& track) {
    Drawing drawing = track.drawing();
    for (Stroke& stroke : drawing) {
        if (runs_backwards(stroke)) std::ranges::reverse(stroke);
    }
    track.redraw(drawing);
}

void add_direction(Track& track, double weight) {
    add_means<2>(track, weight, [](const Segment& segment) { return segment.to - segment.from; });
}

void add_orientation(Track& track, double weight) {
    add_means<2>(track, weight, [](const Segment& s) { return s.in_air ? Position{} : doubled_angle(s); });
}

void add_pen(Track& track, double weight) {
    add_means<1>(track, weight, [](const Segment& segment) {
        return Position{segment.in_air ? segment.length : 0, 0};
    });
}

void add_scan(Track& track, double weight, std::size_t columns) {
    constexpr double shortest_mark = 1e-9;
    const std::size_t rows = track.length();
    InkGrid grid(rows, columns);
    double total = shortest_mark;
    // The marks' divisions overlap only in a loop of their own, away from the branches on their dabs.
    std::vector<InkGrid::Mark> marks;
    marks.reserve(track.path().size());
    for (const Segment& segment : track.path()) {
        if (segment.in_air || segment.length < shortest_mark) continue;
        marks.push_back(InkGrid::mark_of(segment));
        total += segment.length;
    }
    for (const InkGrid::Mark& mark : marks) grid.add(mark);
    // The root keeps a scribble from outweighing the rest, and gives the average row a length of `weight`.
    const std::span<double> channels = track.add_channels(columns * InkGrid::orientations);
    const double factor = weight * std::sqrt(rows / total);
    for (std::size_t column = 0; column < columns; ++column) {
        for (std::size_t row = 0; row < rows; ++row) {
            InkGrid::Cell ink = grid.at(row, column);
            for (std::size_t i = 0; i < InkGrid::orientations; ++i) ink[i] = std::sqrt(ink[i]);
            for (std::size_t i = 0; i < InkGrid::orientations; ++i)
                channels[(column * InkGrid::orientations + i) * rows + row] = factor * ink[i];
        }
    }
}

}  // namespace sketchwarp::features
