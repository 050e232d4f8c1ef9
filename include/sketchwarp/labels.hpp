// When two labels name one class. Readers, scores and Python all follow these rules.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sketchwarp {

/// The names of the course's classes 0 to 9.
inline constexpr std::array<std::string_view, 10> course_classes{"tree",  "zigzag", "hamburger",        "cloud", "jail",
                                                                 "broom", "door",   "The Eiffel Tower", "sun",   "key"};

/// Labels within one input name the same class if and only if this makes them equal. It trims the text, composes its
/// accents (Unicode's NFC), and undoes what programs do to numbers: 1.0, +1 and 1.0000000e+00 become 1, and 5.0e-01
/// becomes 0.5. Digits that a person may have meant stay, so 007 is not 7, and 1.10 is not 1.1.
std::string canonical_label(std::string_view label);

/// From a label to the one that replaces it. Labels that stay are left out.
using Renaming = std::map<std::string, std::string>;

std::string renamed(const std::string& label, const Renaming& renaming);

/// The canonical labels of one input.
struct LabelSet {
    std::set<std::string> labels{};
    /// Whether its numbers are the course's, which `course_classes` names.
    bool has_course_numbers = false;
};

/// From each of the course's numbers among the labels to its name.
Renaming course_names(const std::set<std::string>& labels);

/// What gives each class one label in two inputs.
struct LabelMatch {
    Renaming first;
    Renaming second;
    /// Whether one has numbered classes and the other named ones, so that no label of one is a label of the other.
    bool is_impossible = false;
};

/// The course's numbers become names if the other input has names. Then a label of the second takes the spelling of
/// the first where they differ only by letter case or by _ for a space, unless either input tells such spellings apart.
/// Labels of one or two characters keep their case, as a and A are two classes of handwriting.
LabelMatch match_labels(const LabelSet& first, const LabelSet& second);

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
