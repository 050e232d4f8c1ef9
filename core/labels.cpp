#include "sketchwarp/labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/text.hpp"

namespace sketchwarp {
namespace {

std::size_t course_number(const std::string& label) {
    return std::ranges::find(course_classes, lower_case(label), lower_case) - course_classes.begin();
}

void sort_lowest_first(std::vector<std::string>& names) {
    std::ranges::sort(names);
    if (std::ranges::all_of(names, is_numeric_label)) {
        std::ranges::stable_sort(names, {}, parse_double);
    } else if (std::ranges::all_of(names,
                                   [](const auto& name) { return course_number(name) < course_classes.size(); })) {
        std::ranges::stable_sort(names, {}, course_number);
    }
}

/// Whether a number is spelled as only a program would: as a whole number with a plus or with zeros for decimals, or
/// with a signed exponent.
bool is_formatted_number(std::string_view number) {
    const std::string_view digits = number.substr(number.find_first_not_of("+-"));
    if (digits.size() > 1 && digits[0] == '0' && digits[1] >= '0' && digits[1] <= '9') return false;
    const std::size_t exponent = digits.find_first_of("eE");
    if (exponent != std::string_view::npos) return digits.find_first_of("+-", exponent) != std::string_view::npos;
    return digits.find_first_not_of(".0", std::min(digits.find('.'), digits.size())) == std::string_view::npos;
}

/// The labels that are alone in their spelling, by that spelling without letter case or underscores.
std::map<std::string, std::optional<std::string>> by_loose_spelling(const std::set<std::string>& labels,
                                                                    const Renaming& renaming) {
    std::map<std::string, std::optional<std::string>> spellings;
    for (const std::string& label : labels) {
        std::string spelling = renamed(label, renaming);
        const auto characters = std::ranges::count_if(spelling, [](char byte) { return (byte & 0xc0) != 0x80; });
        if (characters > 2) spelling = case_folded(spelling);
        std::ranges::replace(spelling, '_', ' ');
        const auto [entry, is_new] = spellings.try_emplace(spelling, label);
        if (!is_new) entry->second.reset();
    }
    return spellings;
}

bool is_numbered_against_named(const LabelSet& numbered, const LabelSet& named) {
    return !numbered.labels.empty() && !named.labels.empty() &&
           std::ranges::all_of(numbered.labels, is_numeric_label) &&
           std::ranges::none_of(named.labels, is_numeric_label);
}

}  // namespace

std::string canonical_label(std::string_view label) {
    constexpr double exact_integers = 0x1p53;  // Beyond it, two different labels could become one.
    label = trim(label);
    if (parse_count(label)) return std::string(label);
    const double value = parse_double(label).value_or(NAN);
    if (std::abs(value) < exact_integers && is_formatted_number(label)) return fmt::format("{}", value + 0.0);
    return composed(label);
}

std::string renamed(const std::string& label, const Renaming& renaming) {
    const auto found = renaming.find(label);
    return found == renaming.end() ? label : found->second;
}

Renaming course_names(const std::set<std::string>& labels) {
    Renaming renaming;
    for (std::size_t number = 0; number < course_classes.size(); ++number) {
        if (labels.contains(std::to_string(number))) renaming[std::to_string(number)] = course_classes[number];
    }
    return renaming;
}

LabelMatch match_labels(const LabelSet& first, const LabelSet& second) {
    LabelMatch match;
    if (is_numbered_against_named(first, second)) {
        match.is_impossible = !first.has_course_numbers;
        if (first.has_course_numbers) match.first = course_names(first.labels);
    } else if (is_numbered_against_named(second, first)) {
        match.is_impossible = !second.has_course_numbers;
        if (second.has_course_numbers) match.second = course_names(second.labels);
    }
    const auto known = by_loose_spelling(first.labels, match.first);
    for (const auto& [spelling, label] : by_loose_spelling(second.labels, match.second)) {
        const auto found = known.find(spelling);
        if (!label || found == known.end() || !found->second) continue;
        if (const std::string name = renamed(*found->second, match.first); name != *label) match.second[*label] = name;
    }
    return match;
}

bool is_numeric_label(std::string_view label) { return !std::isnan(parse_double(label).value_or(NAN)); }

Classes find_classes(std::span<const std::string> labels) {
    Classes classes;
    std::unordered_map<std::string_view, std::size_t> position;
    for (const std::string& label : labels) {
        if (position.try_emplace(label).second) classes.names.push_back(label);
    }
    sort_lowest_first(classes.names);
    for (std::size_t i = 0; i < classes.names.size(); ++i) position[classes.names[i]] = i;
    classes.of.reserve(labels.size());
    for (const std::string& label : labels) classes.of.push_back(position[label]);
    return classes;
}

}  // namespace sketchwarp
