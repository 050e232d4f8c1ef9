#pragma once

#include <cstddef>

namespace sketchwarp {

/// A hint that this memory is new, and that all of it is about to be written. The system then supplies its pages in one
/// call, which takes two thirds of the time of a fault on each.
void expect_writes(void* memory, std::size_t bytes);

}  // namespace sketchwarp
