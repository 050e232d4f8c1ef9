#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <vector>

namespace sketchwarp {

/// An integer that rises as the score falls. Both zeros get the same one.
inline std::uint64_t falling_key(double score) {
    const auto bits = std::bit_cast<std::uint64_t>(score + 0.0);
    const auto negative = static_cast<std::uint64_t>(static_cast<std::int64_t>(bits) >> 63);
    return bits ^ (~negative >> 1);
}

/// A stable sort, highest `score_of(item)` first, by radix in O(n). No score is NaN.
template <class Item, class ScoreOf>
void sort_by_falling_score(std::vector<Item>& items, ScoreOf score_of) {
    constexpr int digit_bits = 11;
    constexpr std::size_t radix = 1U << digit_bits;
    if (items.size() < radix / 4) {
        std::stable_sort(items.begin(), items.end(),
                         [&](const Item& a, const Item& b) { return score_of(a) > score_of(b); });
        return;
    }
    std::vector<Item> sorted(items.size());
    for (int shift = 0; shift < 64; shift += digit_bits) {
        const auto digit = [&](const Item& item) { return (falling_key(score_of(item)) >> shift) % radix; };
        std::array<std::size_t, radix> next{};
        for (const Item& item : items) ++next[digit(item)];
        if (next[digit(items.front())] == items.size()) continue;
        std::exclusive_scan(next.begin(), next.end(), next.begin(), std::size_t{0});
        for (const Item& item : items) sorted[next[digit(item)]++] = item;
        items.swap(sorted);
    }
}

}  // namespace sketchwarp
