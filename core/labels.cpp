#include "sketchwarp/labels.hpp"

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

}  // namespace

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
