// What kernels cost: in theory, and as they count it.
#pragma once

#include <algorithm>

#include "kernels/aligned_buffer.hpp"
#include "sketchwarp/kernel.hpp"

namespace sketchwarp {

inline constexpr Complexity product_of_lengths{"O(mn)", [](double m, double n) { return m * n; }};
inline constexpr Complexity at_most_product_of_lengths{"O(mn)", product_of_lengths.growth, true};
inline constexpr Complexity shorter_length{"O(min(m,n))", [](double m, double n) { return std::min(m, n); }};
inline constexpr Complexity at_most_sum_of_lengths{"O(m+n)", [](double m, double n) { return m + n; }, true};

/// Records that a thread holds this much working memory.
inline void note_bytes(Work& work, std::size_t bytes) { work.bytes = std::max<std::uint64_t>(work.bytes, bytes); }

/// Records that a thread holds these buffers.
template <class... Buffers>
void note_memory(Work& work, const Buffers&... buffers) {
    note_bytes(work, bytes_of(buffers...));
}

}  // namespace sketchwarp
