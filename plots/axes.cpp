#include "plots/axes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "plots/numbers.hpp"

namespace sketchwarp::plots {
namespace {

std::vector<Tick> linear_ticks(double min, double max) {
    const double least_step = (max - min) / 8;
    const double decade = std::pow(10, std::floor(std::log10(least_step)));
    double step = 10 * decade;
    for (const double factor : {5, 2, 1}) {
        if (factor * decade >= least_step) step = factor * decade;
    }
    std::vector<Tick> ticks;
    for (int i = 0; i <= 8; ++i) {
        const double position = (std::ceil(min / step - 1e-9) + i) * step;
        if (position > max + 1e-9 * step) break;
        const std::string plain = step >= 1 ? rounded(position) : fmt::format("{:g}", position);
        const bool is_long = position > 0 && (max < 1e-3 || step >= 1e6) && step > 1e-3 * max;
        ticks.push_back({position, is_long ? power_of_ten(position) : plain});
    }
    return ticks;
}

std::vector<Tick> logarithmic_ticks(double min, double max) {
    const double decades = std::log10(max / min);
    if (decades < 1) return linear_ticks(min, max);
    const bool plain = min > 5e-4 && max < 1e6;
    const int stride = 1 + static_cast<int>(decades / 9);
    std::vector<Tick> ticks;
    for (int power = static_cast<int>(std::floor(std::log10(min))); std::pow(10, power) <= max; power += stride) {
        for (const double factor : {1, 2, 5}) {
            const double position = factor * std::pow(10, power);
            if (position >= min && position <= max && (factor == 1 || decades < 2.7))
                ticks.push_back({position, plain ? rounded(position) : power_of_ten(position)});
        }
    }
    return ticks;
}

}  // namespace

double Scale::share(double value) const {
    return logarithmic ? std::log(value / min) / std::log(max / min) : (value - min) / (max - min);
}

bool can_show(const Axis& axis, double value) { return std::isfinite(value) && (!axis.logarithmic || value > 0); }

Scale fit_scale(const Axis& axis, std::span<const double> values, double below, double above) {
    const auto to_page = [&](double value) { return axis.logarithmic ? std::log10(value) : value; };
    const auto from_page = [&](double place) { return axis.logarithmic ? std::pow(10, place) : place; };
    std::vector<double> places;
    for (const double value : values) {
        if (can_show(axis, value)) places.push_back(to_page(value));
    }
    if (axis.min) places.push_back(to_page(*axis.min));
    if (axis.max) places.push_back(to_page(*axis.max));
    if (places.empty()) places.push_back(0);

    double low = std::ranges::min(places);
    double high = std::ranges::max(places);
    // On a logarithmic axis, a narrow range would blow noise up into a trend.
    const double least_span = axis.logarithmic ? 0.3 : high - low > 1e-6 * std::abs(high) ? 0 : 1 + std::abs(high);
    const double lack = std::max(0.0, least_span - (high - low));
    low -= lack / 2;
    high += lack / 2;

    Scale scale{axis.min.value_or(from_page(low - below * (high - low))),
                axis.max.value_or(from_page(high + above * (high - low))), axis.logarithmic};
    scale.ticks = axis.logarithmic ? logarithmic_ticks(scale.min, scale.max) : linear_ticks(scale.min, scale.max);
    return scale;
}

void tick_at_values(Scale& scale, std::vector<double> values) {
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    std::vector<Tick> ticks;
    for (const double value : values) {
        const std::string label = rounded(value);
        const double room = ticks.empty() ? 1 : scale.share(value) - scale.share(ticks.back().position);
        if (value != std::round(value) || room < 0.02 + 0.015 * static_cast<double>(label.size())) return;
        ticks.push_back({value, label});
    }
    if (ticks.size() > 1) scale.ticks = std::move(ticks);
}

}  // namespace sketchwarp::plots
