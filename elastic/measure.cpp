// Measures as users name them, and the defaults of a distance.
#include <array>
#include <cmath>
#include <span>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "elastic/rules.hpp"

namespace sketchwarp {
namespace {

struct RuleDescription {
    RuleTraits traits;
    std::span<const RuleParameter> parameters;
};

template <class Rule>
constexpr RuleDescription describe_rule() {
    if constexpr (parameter_count<Rule> == 0)
        return {Rule::traits, {}};
    else
        return {Rule::traits, Rule::parameters};
}

template <class... Rule>
constexpr auto describe_rules(RuleList<Rule...>) {
    return std::array{describe_rule<Rule>()...};
}

constexpr std::array known_rules = describe_rules(Rules());

/// Returns what comes before the next colon, and leaves the text from that colon on.
std::string_view take_until_colon(std::string_view& text) {
    const std::string_view part = text.substr(0, text.find(':'));
    text.remove_prefix(part.size());
    return trim(part);
}

double parse_parameter(std::string_view text, const RuleParameter& parameter, std::string_view measure) {
    const std::optional<double> value = parse_double(text);
    if (!value || !std::isfinite(*value) || (parameter.is_cost && *value < 0)) {
        fail<UsageError>("the {} of {} must be a finite number{}, not '{}'", parameter.name, measure,
                         parameter.is_cost ? ", 0 or more" : "", text);
    }
    return *value + 0.0;  // The sum turns -0 into 0.
}

}  // namespace

std::vector<std::string_view> ElasticMeasure::names() {
    std::vector<std::string_view> all(known_rules.size());
    std::ranges::transform(known_rules, all.begin(), [](const RuleDescription& rule) { return rule.traits.name; });
    return all;
}

ElasticMeasure ElasticMeasure::parse(std::string_view text) {
    ElasticMeasure measure;
    measure.rule_ = find_name("measure", take_until_colon(text), names());
    for (std::size_t position = 0; const RuleParameter& parameter : known_rules[measure.rule_].parameters) {
        double& value = measure.parameters_[position++];
        value = parameter.usual;
        if (text.empty()) continue;
        text.remove_prefix(1);
        value = parse_parameter(take_until_colon(text), parameter, measure.name());
    }
    if (!text.empty()) fail<UsageError>("the measure {} has no use for '{}'", measure.name(), text);
    return measure;
}

std::string_view ElasticMeasure::name() const { return known_rules[rule_].traits.name; }

std::string ElasticMeasure::text() const {
    std::string text(name());
    for (const double value : std::span(parameters_).first(known_rules[rule_].parameters.size()))
        text += fmt::format(":{}", value);
    return text;
}

const RuleTraits& traits_of(const ElasticMeasure& measure) { return known_rules[measure.rule()].traits; }

Distance Distance::of(const Options& options, Dataset::Kind first, Dataset::Kind second) {
    const RuleTraits& traits = traits_of(options.measure);
    const bool sketches = first == Dataset::Kind::sketches || second == Dataset::Kind::sketches;
    return {options.measure, options.cost.value_or(sketches ? traits.default_cost_of_sketches : traits.default_cost),
            options.window};
}

Recurrence Recurrence::of(const Distance& distance, std::size_t dimensions) {
    Recurrence recurrence{.rule = distance.measure.rule(), .cost = distance.cost, .dimensions = dimensions};
    for (std::size_t position = 0; const RuleParameter& parameter : known_rules[recurrence.rule].parameters) {
        const double unit = parameter.is_cost ? divisor(distance.cost, dimensions) : 1;
        recurrence.parameters[position] = distance.measure.parameter(position) * unit;
        ++position;
    }
    return recurrence;
}

}  // namespace sketchwarp
