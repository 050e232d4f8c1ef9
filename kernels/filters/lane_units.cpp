#include "kernels/filters/lane_units.hpp"

namespace sketchwarp {
namespace {

constexpr double top_of_lane = unreachable<std::uint16_t>;

}  // namespace

LaneConverter::LaneConverter(const Recurrence& recurrence, double codes_per_unit)
    : recurrence_(recurrence), rule_(rule_descriptions()[recurrence.rule]), codes_per_unit_(codes_per_unit) {
    // A sum of absolute differences says little of a euclidean cost in many dimensions, but a count can use its square.
    if (rule_.traits.total == Total::count && recurrence.cost == Cost::euclidean && recurrence.dimensions > 1) {
        recurrence_.cost = Cost::squared;
        recurrence_.parameters[0] *= recurrence_.parameters[0];
    }
}

LaneScale LaneConverter::scale_of(Gain gain, double terms, double weight) const {
    const double factor = gain.factor;
    return {
        recurrence_.cost, recurrence_.dimensions, codes_per_unit_ * factor / (1U << gain.shift), factor, terms, weight};
}

std::optional<Gain> LaneConverter::choose_gain(double limit, double costs, double terms, double weight) const {
    // How many times over the limit would fit a lane.
    const auto room = [&](Gain gain) {
        return (top_of_lane - 1) / scale_of(gain, terms, weight).greatest_value(limit);
    };
    if (recurrence_.cost == Cost::squared && !rule_.traits.aside_uses_gap && room({}) >= 1) {
        // A difference that wrapped around is as good as random, and its square costs some thousands of units. The
        // limit's share for each cost must stay far below that, or distant references would pass the filter.
        constexpr double units_per_cost = 128;
        const double growth = room({}) * std::min(units_per_cost * costs / top_of_lane, 1.0);
        return Gain{0, static_cast<std::uint16_t>(std::clamp(std::sqrt(growth), 1.0, 255.0))};
    }
    for (unsigned shift = 1; shift < 16; ++shift) {
        if (room({shift, 1}) >= 1) return Gain{shift, 1};
    }
    return std::nullopt;
}

std::optional<LaneUnits> LaneConverter::convert(double cutoff, std::size_t m, std::size_t n,
                                                LaneSweeper<std::uint16_t>& sweeper) const {
    const RuleTraits& traits = rule_.traits;
    const bool counts = traits.total == Total::count;
    if (traits.filter_errors_per_step == 0 || (counts && !(cutoff < top_of_lane))) return std::nullopt;
    // The longest series has the least weights, and its least is the unit.
    const double weight = sweeper.offsets().are_weights() ? sweeper.offsets().of(std::max(m, n))[0] : 1;
    const auto costs = static_cast<double>((traits.total == Total::sum ? m + n : 1) * recurrence_.dimensions);
    const double terms = costs * traits.filter_errors_per_step;
    const double limit = counts ? recurrence_.parameters[0] : cutoff;
    const std::optional<Gain> gain = choose_gain(limit, costs, terms, weight);
    if (!gain) return std::nullopt;

    const LaneScale scale = scale_of(*gain, terms, weight);
    Recurrence& in_lanes = sweeper.recurrence();
    in_lanes.cost = recurrence_.cost;
    if (counts) {
        in_lanes.parameters[0] = scale.threshold<std::uint16_t>(limit);
        return LaneUnits{*gain, std::nullopt, static_cast<std::uint16_t>(cutoff)};
    }
    for (std::size_t i = 0; i < rule_.parameters.size(); ++i)
        in_lanes.parameters[i] = std::clamp(recurrence_.parameters[i] * scale.units_per_cost(), 0.0, top_of_lane);
    constexpr double one_as_weight = 2048;
    sweeper.set_offset_scale(sweeper.offsets().are_weights() ? one_as_weight / weight : scale.units_per_cost());
    return LaneUnits{*gain, scale, scale.threshold<std::uint16_t>(cutoff)};
}

}  // namespace sketchwarp
