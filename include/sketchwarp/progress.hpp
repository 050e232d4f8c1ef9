#pragma once

#include <cstddef>
#include <functional>

namespace sketchwarp {

/// Told now and then how far long work has come, always on the thread that asked for the work. It may be empty.
/// If it throws, the work stops and the exception reaches the caller.
using Progress = std::function<void(std::size_t done, std::size_t total)>;

}  // namespace sketchwarp
