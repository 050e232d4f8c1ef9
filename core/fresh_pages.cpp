#include "core/fresh_pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <memory>

namespace sketchwarp {

void expect_writes([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_POPULATE_WRITE
    static const std::size_t page = sysconf(_SC_PAGESIZE);
    constexpr std::size_t fewest_pages = 16;
    if (std::align(page, fewest_pages * page, memory, bytes)) madvise(memory, bytes / page * page, MADV_POPULATE_WRITE);
#endif
}

}  // namespace sketchwarp
