// Small helpers for vector sources, which must not use the standard library's: see target.hpp.
#pragma once

#include <cstddef>

namespace sketchwarp::SKETCHWARP_ISA {

/// Calls `use(0)` to `use(Count - 1)` in straight code, so that arrays indexed by the argument stay in registers.
template <std::size_t Count>
[[gnu::always_inline]] inline void unrolled(auto use) {
#pragma GCC unroll 16
    for (std::size_t index = 0; index < Count; ++index) use(index);
}

template <class T>
T lesser(T a, T b) {
    return b < a ? b : a;
}

template <class T>
T greater(T a, T b) {
    return a < b ? b : a;
}

}  // namespace sketchwarp::SKETCHWARP_ISA
