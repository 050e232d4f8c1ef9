#include "sketchwarp/value_block.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <limits>
#include <new>
#include <utility>

namespace sketchwarp {
namespace {

constexpr std::size_t huge_page_values = (2 << 20) / sizeof(double);
constexpr std::size_t max_values = std::numeric_limits<std::ptrdiff_t>::max() / sizeof(double);

#ifdef __linux__
/// From this capacity on, clearing a huge page costs less than the faults of small ones.
constexpr std::size_t first_mapped = huge_page_values / 16;

/// A virtual machine may have returned its free huge pages to the host, which makes them several times as slow to touch
/// as small ones. This bounds that loss.
constexpr std::size_t max_huge_bytes = 128 << 20;

/// Moves a mapping of `old_bytes`, which may be 0, into a larger one. Returns null if memory is short.
void* remap(void* old, std::size_t old_bytes, std::size_t bytes) {
    void* block = old_bytes == 0 ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                                 : mremap(old, old_bytes, bytes, MREMAP_MAYMOVE);
    if (block == MAP_FAILED) return nullptr;
    madvise(block, bytes, bytes <= max_huge_bytes ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    return block;
}
#else
constexpr std::size_t first_mapped = max_values + 1;

void* remap(void* /*old*/, std::size_t /*old_bytes*/, std::size_t /*bytes*/) { return nullptr; }
#endif

}  // namespace

ValueBlock::~ValueBlock() {
    if (capacity_ >= first_mapped) {
        munmap(data_, capacity_ * sizeof(double));
    } else {
        std::free(data_);
    }
}

void ValueBlock::reserve(std::size_t capacity) {
    if (capacity <= capacity_) return;
    if (capacity > max_values) throw std::bad_alloc();
    const bool was_mapped = capacity_ >= first_mapped;
    const bool mapped = capacity >= first_mapped;
    if (mapped) capacity = (capacity + huge_page_values - 1) / huge_page_values * huge_page_values;
    const std::size_t bytes = capacity * sizeof(double);
    auto* const block = static_cast<double*>(mapped ? remap(data_, was_mapped ? capacity_ * sizeof(double) : 0, bytes)
                                                    : std::realloc(data_, bytes));
    if (block == nullptr) throw std::bad_alloc();
    if (mapped && !was_mapped) {
        std::copy_n(data_, size_, block);
        std::free(data_);
    }
    data_ = block;
    capacity_ = capacity;
}

void ValueBlock::append(std::span<const double> values) {
    if (size_ + values.size() > capacity_) {
        const bool own = !std::less<>()(values.data(), data_) && std::less<>()(values.data(), data_ + size_);
        const std::size_t offset = own ? values.data() - data_ : 0;
        reserve(std::max(size_ + values.size(), capacity_ + capacity_ / 4));
        if (own) values = {data_ + offset, values.size()};
    }
    std::ranges::copy(values, data_ + size_);
    size_ += values.size();
}

void ValueBlock::swap(ValueBlock& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
}

}  // namespace sketchwarp
