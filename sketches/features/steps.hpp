// The steps of which features are composed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "sketches/pen_path.hpp"

namespace sketchwarp::features {

/// One series on its way through the steps. Reusing a track reuses its memory.
class Track {
public:
    void assign(const Dataset& data, std::size_t index);
    void append_to(Dataset& data, std::string label);

    std::size_t length() const { return stroke_starts_.size(); }
    std::size_t channels() const { return values_.size() / length(); }

    /// Every channel, one after the other. The path is forgotten, as the caller may move the points.
    std::span<double> edit();
    /// Appends channels of zeros, and returns them.
    std::span<double> add_channels(std::size_t count);

    /// What the pen did, by the first two channels. After `resample` it still has the detail of the original.
    const std::vector<Segment>& path();

    /// Replaces x and y by the middles of `count` equally long pieces of the path.
    void resample(std::size_t count);

    Drawing drawing() const;
    void redraw(const Drawing& drawing);

private:
    Position position(std::size_t point) const { return {values_[point], values_[length() + point]}; }

    std::vector<double> values_;
    std::vector<std::uint8_t> stroke_starts_;
    std::vector<Segment> path_;
    std::vector<Segment> spare_path_;
    std::vector<double> spare_values_;
};

// For any series.

/// Gives each channel mean 0 and deviation 1; a constant channel becomes 0.
void znorm(Track& track);
/// Replaces each value by the mean of the slope from its predecessor and the slope between its two neighbours.
void derivative(Track& track);
/// Multiplies by `factor`, rounds, and clamps to the range -127 to 127.
void quantise(Track& track, double factor);

// For sketches of x and y alone.

/// Centres the ink, and scales it to a deviation of about 1. `evenness` goes from 0, which keeps the aspect, to 1,
/// which scales each axis on its own.
void normalise(Track& track, double evenness);
/// From the top of the page down.
void sort_strokes(Track& track);
/// Loops go anticlockwise, and other strokes down or to the right.
void orient_strokes(Track& track);

// Further channels for sketches.

/// Two: the mean unit step of the pen.
void add_direction(Track& track, double weight);
/// Two: the same for ink alone and with the angle doubled, so that a line is the same from either end.
void add_orientation(Track& track, double weight);
/// One: the share of the way that the pen was in the air.
void add_pen(Track& track, double weight);
/// Four a column. Point i of n describes row i of n of the normalised picture, whatever the order of its strokes:
/// how much level, upright and diagonal ink lies in each column.
void add_scan(Track& track, double weight, std::size_t columns);

}  // namespace sketchwarp::features
