// Measures as users name them.
#include <cctype>
#include <cmath>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "elastic/descriptions.hpp"
#include "elastic/rules.hpp"

namespace sketchwarp {
namespace {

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

double parse_parameter(std::string_view text, const RuleParameter& parameter, const RuleTraits& traits) {
    const double value = parse_double(text).value_or(NAN);
    const bool is_signed = parameter.unit == RuleParameter::Unit::value;
    // A soft rule divides by its parameter.
    const bool is_positive = traits.total == Total::soft;
    if (!std::isfinite(value) || (!is_signed && value < 0) || (is_positive && !std::isnormal(value))) {
        fail<UsageError>("the {} of {} must be a finite number{}, not '{}'", parameter.name, traits.name,
                         is_signed     ? ""
                         : is_positive ? " above 0"
                                       : ", 0 or more",
                         text);
    }
    return value + 0.0;  // The sum turns -0 into 0.
}

}  // namespace

std::span<const RuleDescription> rule_descriptions() { return known_rules; }

const RuleTraits& traits_of(const ElasticMeasure& measure) { return known_rules[measure.rule()].traits; }

PartialMeasure::PartialMeasure(std::string_view text)
    : rule(find_name("measure", take_until_colon(text), ElasticMeasure::names())) {
    for (const RuleParameter& parameter : description().parameters) {
        if (text.empty()) return;
        text.remove_prefix(1);
        given.push_back(parse_parameter(take_until_colon(text), parameter, description().traits));
    }
    if (!text.empty()) fail<UsageError>("the measure {} has no use for '{}'", description().traits.name, text);
}

std::vector<std::string_view> ElasticMeasure::names() {
    std::vector<std::string_view> all;
    for (const RuleDescription& rule : known_rules) {
        if (!rule.traits.name.empty()) all.push_back(rule.traits.name);
    }
    return all;
}

std::string ElasticMeasure::usage(std::string_view name) {
    const RuleDescription& rule = PartialMeasure(name).description();
    std::string text(rule.traits.name);
    for (const RuleParameter& parameter : rule.parameters) {
        std::string word(parameter.name);
        for (char& letter : word) letter = static_cast<char>(std::toupper(letter));
        text += parameter.usual ? fmt::format(":{}", *parameter.usual) : ':' + word;
    }
    return text;
}

ElasticMeasure ElasticMeasure::parse(std::string_view text) {
    const PartialMeasure partial(text);
    ElasticMeasure measure;
    measure.rule_ = partial.rule;
    for (std::size_t position = 0; const RuleParameter& parameter : partial.description().parameters) {
        const std::optional<double> value = position < partial.given.size() ? partial.given[position] : parameter.usual;
        if (!value) {
            fail<UsageError>("{0} needs its {1}, as in {0}:0.25; a quarter of the data's standard deviation is usual",
                             measure.name(), parameter.name);
        }
        measure.parameters_[position++] = *value;
    }
    return measure;
}

std::string_view ElasticMeasure::name() const { return known_rules[rule_].traits.name; }

std::string ElasticMeasure::text() const {
    std::string text(name());
    for (const double value : std::span(parameters_).first(known_rules[rule_].parameters.size()))
        text += fmt::format(":{}", value);
    return text;
}

}  // namespace sketchwarp
