#include "sketchwarp/value_block.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <limits>
#include <new>
#include <utility>

#include "core/fresh_pages.hpp"

namespace sketchwarp {

ValueBlock::~ValueBlock() { std::free(data_); }

void ValueBlock::reserve(std::size_t capacity) {
    constexpr std::size_t max_values = std::numeric_limits<std::ptrdiff_t>::max() / sizeof(double);
    if (capacity <= capacity_) return;
    // Unlike a vector, realloc moves a large block by remapping its pages.
    void* const block = capacity > max_values ? nullptr : std::realloc(data_, capacity * sizeof(double));
    if (block == nullptr) throw std::bad_alloc();
    data_ = static_cast<double*>(block);
    capacity_ = capacity;
}

void ValueBlock::append(std::span<const double> values) {
    if (size_ + values.size() > capacity_) {
        const bool own = !std::less<>()(values.data(), data_) && std::less<>()(values.data(), data_ + size_);
        const std::size_t offset = own ? values.data() - data_ : 0;
        reserve(std::max(size_ + values.size(), capacity_ + capacity_ / 4));
        if (own) values = {data_ + offset, values.size()};
    }
    constexpr std::size_t run = 1 << 15;
    if (const std::size_t end = size_ + values.size(); end / run != size_ / run)
        expect_writes(data_ + size_, (std::min(capacity_, (end / run + 1) * run) - size_) * sizeof(double));
    std::ranges::copy(values, data_ + size_);
    size_ += values.size();
}

void ValueBlock::swap(ValueBlock& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
}

}  // namespace sketchwarp
