// The rules as data, for what is decided at run time.
#pragma once

#include <array>
#include <span>

#include "elastic/rule.hpp"

namespace sketchwarp {

struct RuleDescription {
    RuleTraits traits;
    std::span<const RuleParameter> parameters;
};

/// In the order of `Rules`.
std::span<const RuleDescription> rule_descriptions();

/// A measure's name, and the numbers that the user gave for its first parameters.
struct PartialMeasure {
    /// Throws UsageError.
    explicit PartialMeasure(std::string_view text);

    const RuleDescription& description() const { return rule_descriptions()[rule]; }

    std::size_t rule = 0;
    std::vector<double> given;
};

}  // namespace sketchwarp
