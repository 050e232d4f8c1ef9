#pragma once

#include <cstddef>

namespace sketchwarp {

/// The series whose position in the input, modulo `count`, is `index`.
struct Shard {
    std::size_t index = 0;
    std::size_t count = 1;
};

}  // namespace sketchwarp
