#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sketchwarp {

/// The names of the course's classes 0 to 9.
inline constexpr std::array<std::string_view, 10> course_classes{"tree",  "zigzag", "hamburger",        "cloud", "jail",
                                                                 "broom", "door",   "The Eiffel Tower", "sun",   "key"};

/// Whether a label is a number, and so has a place in an order by value.
bool is_numeric_label(std::string_view label);

/// The distinct labels of a data set, lowest first: by value if all are numbers, in the course's order if all are its
/// class names, and otherwise by text.
struct Classes {
    std::vector<std::string> names;
    /// For each label given, its position in `names`.
    std::vector<std::size_t> of;
};

Classes find_classes(std::span<const std::string> labels);

}  // namespace sketchwarp
