#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>

namespace sketchwarp {

/// Reserves room in a vector or a string, in huge pages where the system grants them on request: a page fault for
/// every 4 KiB costs more than filling it does.
template <class Container>
void reserve_huge(Container& items, std::size_t count) {
    items.reserve(count);
#ifdef MADV_HUGEPAGE
    constexpr std::size_t huge_page = 2 << 20;
    void* start = items.data();
    std::size_t bytes = count * sizeof(*items.data());
    if (std::align(huge_page, huge_page, start, bytes) != nullptr) madvise(start, bytes, MADV_HUGEPAGE);
#endif
}

}  // namespace sketchwarp
