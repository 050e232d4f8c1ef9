// How engines count their working memory.
#pragma once

#include <algorithm>

#include "sketchwarp/kernel.hpp"

namespace sketchwarp {

/// The memory that these buffers or vectors hold.
template <class... Buffers>
std::size_t bytes_of(const Buffers&... buffers) {
    return ((buffers.size() * sizeof(*buffers.data())) + ...);
}

/// Records that a thread holds this much working memory.
inline void note_bytes(Work& work, std::size_t bytes) { work.bytes = std::max<std::uint64_t>(work.bytes, bytes); }

/// Records that a thread holds these buffers.
template <class... Buffers>
void note_memory(Work& work, const Buffers&... buffers) {
    note_bytes(work, bytes_of(buffers...));
}

}  // namespace sketchwarp
