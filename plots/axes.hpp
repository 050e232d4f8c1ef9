// The range and the ticks of a figure's axis.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "plots/figure.hpp"

namespace sketchwarp::plots {

struct Tick {
    double position = 0;
    std::string label;
};

struct Scale {
    double min = 0;
    double max = 1;
    bool logarithmic = false;
    std::vector<Tick> ticks{};

    /// 0 at the minimum and 1 at the maximum.
    double share(double value) const;
};

/// Whether the axis has a place for the value.
bool can_show(const Axis& axis, double value);

/// A range that holds the values, with round ticks. It is wider than they are by these shares of their span.
Scale fit_scale(const Axis& axis, std::span<const double> values, double below = 0.05, double above = 0.05);

/// Moves the ticks to the values themselves, if those are few, short and far enough apart to be read.
void tick_at_values(Scale& scale, std::vector<double> values);

}  // namespace sketchwarp::plots
