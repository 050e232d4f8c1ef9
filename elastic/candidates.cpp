// The parameters that are worth trying on a data set.
#include <cmath>
#include <functional>
#include <set>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "elastic/descriptions.hpp"
#include "elastic/offsets.hpp"
#include "elastic/point_cost.hpp"

namespace sketchwarp {
namespace {

struct Channel {
    double mean = 0;
    double deviation = 0;
    double weight = 1;
};

/// Those that count, over all points.
std::vector<Channel> channels_of(const Dataset& series, std::span<const double> weights) {
    const std::span<const double> values = series.values();
    const auto count = static_cast<double>(series.points());
    std::vector<Channel> channels;
    for (std::size_t d = 0; d < series.dimensions(); ++d) {
        Channel channel{.weight = d < weights.size() ? weights[d] : 1};
        for (std::size_t at = d; at < values.size(); at += series.dimensions()) channel.mean += values[at] / count;
        for (std::size_t at = d; at < values.size(); at += series.dimensions())
            channel.deviation += std::pow(values[at] - channel.mean, 2) / count;
        channel.deviation = std::sqrt(channel.deviation);
        if (channel.weight > 0) channels.push_back(channel);
    }
    return channels;
}

double mean_of(const std::vector<Channel>& channels, const auto& value) {
    double sum = 0;
    for (const Channel& channel : channels) sum += std::invoke(value, channel);
    return sum / static_cast<double>(channels.size());
}

/// The cost between two points that are one deviation apart in each channel.
double typical_cost(const std::vector<Channel>& channels, Cost cost, bool independent, std::size_t dimensions) {
    const auto term = [cost](const Channel& channel) {
        return channel.weight * std::pow(channel.deviation, cost == Cost::mean_abs ? 1 : 2);
    };
    const auto finish = [cost](double sum) { return cost == Cost::euclidean ? std::sqrt(sum) : sum; };
    if (independent) return mean_of(channels, [&](const Channel& channel) { return finish(term(channel)); });
    return finish(mean_of(channels, term) * static_cast<double>(channels.size())) / divisor(cost, dimensions);
}

/// In steps of two digits from about the level, with the usual value among them.
std::set<double> values_to_try(const RuleParameter& parameter, double unit, double level) {
    if (!std::isnormal(unit)) unit = 1;
    const double last_digit = std::pow(10, std::floor(std::log10(unit)));
    level = std::isfinite(level / last_digit) ? std::round(level / last_digit) * last_digit : 0;
    std::set<double> values;
    if (parameter.usual) values.insert(*parameter.usual);
    for (std::size_t step = 0; step < parameter.tries; ++step) {
        const double share = static_cast<double>(step) / static_cast<double>(parameter.tries - 1);
        const double value = unit * parameter.least * std::pow(parameter.most / parameter.least, share);
        values.insert(*parse_double(fmt::format("{:.12g}", level + *parse_double(fmt::format("{:.2g}", value)))));
    }
    return values;
}

}  // namespace

std::vector<ElasticMeasure> ElasticMeasure::candidates(std::string_view text, const Dataset& series,
                                                       const Options& options) {
    const PartialMeasure partial(text);
    const auto& [traits, parameters] = partial.description();
    const std::vector<Channel> channels = channels_of(series, options.weights);
    const double cost =
        typical_cost(channels, options.cost.value_or(traits.default_cost), options.independent, series.dimensions());
    std::size_t longest = 1;
    for (std::size_t i = 0; i < series.size(); ++i) longest = std::max(longest, series.length(i));

    std::vector<ElasticMeasure> measures(1);
    measures[0].rule_ = partial.rule;
    std::ranges::copy(partial.given, measures[0].parameters_.begin());
    for (std::size_t position = partial.given.size(); position < parameters.size(); ++position) {
        using Unit = RuleParameter::Unit;
        const RuleParameter& parameter = parameters[position];
        const std::set<double> values =
            parameter.unit == Unit::value
                ? values_to_try(parameter, mean_of(channels, &Channel::deviation), mean_of(channels, &Channel::mean))
                : values_to_try(parameter, parameter.unit == Unit::cost ? cost : 1, 0);
        std::vector<ElasticMeasure> more;
        for (ElasticMeasure measure : measures) {
            for (const double tried : values) {
                measure.parameters_[position] =
                    parameter.unit == Unit::none ? std::min(tried, steepest_weights(longest)) : tried;
                if (more.empty() || more.back() != measure) more.push_back(measure);
            }
        }
        measures = std::move(more);
    }
    return measures;
}

}  // namespace sketchwarp
