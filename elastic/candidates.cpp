// The parameters that are worth trying on a data set.
#include <cmath>
#include <set>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "elastic/descriptions.hpp"
#include "elastic/offsets.hpp"
#include "elastic/point_cost.hpp"

namespace sketchwarp {
namespace {

/// The standard deviation of each channel, over all points.
std::vector<double> deviations_of(const Dataset& series) {
    const std::span<const double> values = series.values();
    std::vector<double> deviations(series.dimensions());
    const auto count = static_cast<double>(series.points());
    for (std::size_t d = 0; d < deviations.size(); ++d) {
        double mean = 0;
        for (std::size_t at = d; at < values.size(); at += deviations.size()) mean += values[at] / count;
        for (std::size_t at = d; at < values.size(); at += deviations.size())
            deviations[d] += std::pow(values[at] - mean, 2);
        deviations[d] = std::sqrt(deviations[d] / count);
    }
    return deviations;
}

/// With two digits each, and the usual value among them.
std::set<double> values_to_try(const RuleParameter& parameter, double unit) {
    std::set<double> values;
    if (parameter.usual) values.insert(*parameter.usual);
    for (std::size_t step = 0; step < parameter.tries; ++step) {
        const double share = static_cast<double>(step) / static_cast<double>(parameter.tries - 1);
        const double value = unit * parameter.least * std::pow(parameter.most / parameter.least, share);
        values.insert(*parse_double(fmt::format("{:.2g}", value)));
    }
    return values;
}

}  // namespace

std::vector<ElasticMeasure> ElasticMeasure::candidates(std::string_view text, const Dataset& series,
                                                       std::optional<Cost> cost) {
    const PartialMeasure partial(text);
    const auto& [traits, parameters] = partial.description();
    const std::vector<double> deviations = deviations_of(series);
    const auto spread_under = [&](Cost kind) {
        const double spread = AnyPointCost{kind, deviations.size()}.of([&](std::size_t d) { return deviations[d]; });
        return std::isnormal(spread) ? spread / divisor(kind, deviations.size()) : 1;
    };
    std::size_t longest = 1;
    for (std::size_t i = 0; i < series.size(); ++i) longest = std::max(longest, series.length(i));

    std::vector<ElasticMeasure> measures(1);
    measures[0].rule_ = partial.rule;
    std::ranges::copy(partial.given, measures[0].parameters_.begin());
    for (std::size_t position = partial.given.size(); position < parameters.size(); ++position) {
        using Unit = RuleParameter::Unit;
        const RuleParameter& parameter = parameters[position];
        const double unit =
            parameter.unit == Unit::none
                ? 1
                : spread_under(parameter.unit == Unit::value ? Cost::mean_abs : cost.value_or(traits.default_cost));
        std::vector<ElasticMeasure> more;
        for (ElasticMeasure measure : measures) {
            for (const double tried : values_to_try(parameter, unit)) {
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
