#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "io/table_reader.hpp"
#include "sketchwarp/labels.hpp"

namespace sketchwarp {

/// Numbers distinct names from 0, in the order of their first mention. Names are told apart as labels are.
class NameIndex {
public:
    std::uint32_t operator[](std::string_view name) {
        const auto found = positions_.find(name);
        return found == positions_.end() ? add(name) : found->second;
    }

    /// Each as `canonical_label` spells it.
    const std::vector<std::string>& names() const { return names_; }

private:
    struct Hash : std::hash<std::string_view> {
        using is_transparent = void;
    };

    std::uint32_t add(std::string_view written) {
        const auto [entry, is_new] = positions_.emplace(canonical_label(with_decimal_point(written)), names_.size());
        const std::uint32_t position = entry->second;
        if (is_new) names_.push_back(entry->first);
        positions_.emplace(written, position);
        return position;
    }

    std::unordered_map<std::string, std::uint32_t, Hash, std::equal_to<>> positions_;
    std::vector<std::string> names_;
};

}  // namespace sketchwarp
