// The defaults of a distance, and the combinations that mean nothing.
#include <cmath>

#include "core/fail.hpp"
#include "elastic/descriptions.hpp"
#include "elastic/point_cost.hpp"
#include "elastic/recurrence.hpp"
#include "elastic/rules.hpp"

namespace sketchwarp {
namespace {

void require_sense(const Options& options, const RuleTraits& traits) {
    if (options.steps != Steps::symmetric1 && !options.measure.is_dtw())
        fail<UsageError>("the steps {} are a pattern of dtw; {} has steps of its own", name_of(options.steps),
                         traits.name);
    if (options.normalised && traits.total == Total::count)
        fail<UsageError>("{} cannot be normalised, as it is already a share of a length", traits.name);
    if (options.normalised && traits.total == Total::greatest)
        fail<UsageError>("{} cannot be normalised, as it is one cost and not a sum along the path", traits.name);
    if (options.normalised && traits.is_divergence)
        fail<UsageError>("{} cannot be normalised, as its three terms have paths of different lengths", traits.name);
    if (options.window.slope() > 0 && traits.has_gaps)
        fail<UsageError>(
            "{} may skip the first points of a series, which Itakura's parallelogram rules out; use a band",
            traits.name);
    for (const double weight : options.weights) {
        if (!std::isfinite(weight) || weight < 0)
            fail<UsageError>("a channel's weight is a finite number, 0 or more, not {}", weight);
    }
    if (!options.weights.empty() && std::ranges::max(options.weights) == 0)
        fail<UsageError>("every channel's weight is 0");
}

}  // namespace

Distance Distance::of(const Options& options, Dataset::Kind first, Dataset::Kind second) {
    const RuleTraits& traits = traits_of(options.measure);
    require_sense(options, traits);
    const bool sketches = first == Dataset::Kind::sketches || second == Dataset::Kind::sketches;
    return {options.measure,    options.cost.value_or(sketches ? traits.default_cost_of_sketches : traits.default_cost),
            options.window,     options.steps,
            options.normalised, options.independent,
            options.weights};
}

std::string Distance::text() const {
    std::string text =
        fmt::format("{}cost {}", measure.is_dtw() ? "" : "measure " + measure.text() + ", ", name_of(cost));
    if (steps != Steps::symmetric1) text += fmt::format(", steps {}", name_of(steps));
    if (normalised) text += ", normalised";
    if (independent) text += ", independent";
    for (const double& weight : weights)
        text += fmt::format("{}{}", &weight == weights.data() ? ", weights " : ",", weight);
    return text;
}

Recurrence Recurrence::of(const Distance& distance, std::size_t dimensions) {
    const std::size_t rule =
        distance.steps == Steps::symmetric2 ? position_of<rules::DtwSymmetric2>(Rules()) : distance.measure.rule();
    Recurrence recurrence{.rule = rule, .cost = distance.cost, .dimensions = dimensions};
    for (std::size_t position = 0; const RuleParameter& parameter : rule_descriptions()[rule].parameters) {
        const double unit = parameter.unit == RuleParameter::Unit::cost ? divisor(distance.cost, dimensions) : 1;
        recurrence.parameters[position] = distance.measure.parameter(position) * unit;
        ++position;
    }
    return recurrence;
}

}  // namespace sketchwarp
