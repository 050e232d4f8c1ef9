#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "sketchwarp/annotations.hpp"
#include "sketchwarp/labels.hpp"

namespace sketchwarp {

/// Where each would stand in the order of ids, or of names for those that have none. Numbers go by value.
inline std::vector<std::uint32_t> sorted_positions(std::span<const Identity> identities) {
    std::vector<std::string> keys;
    for (const Identity& identity : identities) keys.push_back(identity.id.empty() ? identity.name : identity.id);
    const std::vector<std::size_t> rank = find_classes(keys).of;
    std::vector<std::uint32_t> order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return rank[i]; });
    std::vector<std::uint32_t> position(order.size());
    for (std::uint32_t i = 0; i < order.size(); ++i) position[order[i]] = i;
    return position;
}

}  // namespace sketchwarp
