#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/text.hpp"

namespace sketchwarp {

/// "3" for "3.0", as data frames write whole numbers; any other text as it is.
inline std::string_view without_zero_decimals(std::string_view text) {
    const std::size_t mark = text.find_last_not_of('0');
    if (mark == std::string_view::npos || mark + 1 == text.size() || (text[mark] != '.' && text[mark] != ','))
        return text;
    const std::string_view whole = text.substr(0, mark);
    return parse_count(whole.substr(whole.starts_with('-') ? 1 : 0)) ? whole : text;
}

/// Numbers distinct names from 0, in the order of their first mention.
class NameIndex {
public:
    /// Loosely, "Cat" is "cat"; but names of one or two letters, as in a set of characters, keep their case.
    enum class Spelling { exact, loose };

    explicit NameIndex(Spelling spelling = Spelling::exact) : spelling_(spelling) {}

    std::uint32_t operator[](std::string_view name) {
        const auto found = positions_.find(name);
        return found == positions_.end() ? add(name) : found->second;
    }

    const std::vector<std::string>& names() const { return names_; }

private:
    struct Hash : std::hash<std::string_view> {
        using is_transparent = void;
    };

    std::uint32_t add(std::string_view written) {
        const std::string_view name = without_zero_decimals(trim(written));
        const bool folds = spelling_ == Spelling::loose && name.size() > 2;
        const auto [entry, is_new] = positions_.emplace(folds ? lower_case(name) : std::string(name), names_.size());
        const std::uint32_t position = entry->second;
        if (is_new) names_.emplace_back(name);
        positions_.emplace(written, position);
        return position;
    }

    Spelling spelling_;
    std::unordered_map<std::string, std::uint32_t, Hash, std::equal_to<>> positions_;
    std::vector<std::string> names_;
};

}  // namespace sketchwarp
