#pragma once

#include <cstddef>
#include <span>

namespace sketchwarp {

/// A Dataset's storage: an array of doubles that grows without being copied, so that reading a stream of unknown
/// length never needs the memory twice.
class ValueBlock {
public:
    ValueBlock() = default;
    ValueBlock(const ValueBlock& other) { append(other.view()); }
    ValueBlock(ValueBlock&& other) noexcept { swap(other); }
    ValueBlock& operator=(ValueBlock other) noexcept {
        swap(other);
        return *this;
    }
    ~ValueBlock();

    std::span<const double> view() const { return {data_, size_}; }
    void reserve(std::size_t capacity);
    /// The values may lie in this block.
    void append(std::span<const double> values);

private:
    void swap(ValueBlock& other) noexcept;

    double* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

}  // namespace sketchwarp
