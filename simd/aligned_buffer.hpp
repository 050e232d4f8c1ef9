#pragma once

#include <cstddef>
#include <memory>
#include <new>

#include "simd/dispatch.hpp"

namespace sketchwarp {

/// Uninitialised memory that is aligned for any vector.
template <class T>
class AlignedBuffer {
public:
    /// Room for at least `count` values. Growing discards the content.
    T* reserve(std::size_t count) {
        if (count > size_) {
            values_.reset(static_cast<T*>(::operator new(count * sizeof(T), alignment)));
            size_ = count;
        }
        return data();
    }

    T* data() const { return values_.get(); }
    std::size_t size() const { return size_; }

private:
    static constexpr std::align_val_t alignment{max_vector_bytes};

    struct Free {
        void operator()(T* values) const { ::operator delete(values, alignment); }
    };

    std::unique_ptr<T, Free> values_;
    std::size_t size_ = 0;
};

}  // namespace sketchwarp
