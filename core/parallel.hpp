#pragma once

#include <cstddef>
#include <functional>

#include "sketchwarp/progress.hpp"

namespace sketchwarp {

inline constexpr std::size_t max_threads = 4096;

/// The number asked for, or one a core for 0. Throws UsageError above `max_threads`.
std::size_t choose_threads(std::size_t requested);

/// Runs `body(task, thread)` for each task below `tasks`, with `thread` below `choose_threads(threads)`. Tasks start
/// in order. The first exception, from the body or from `progress`, stops further tasks and is rethrown.
void parallel_for(std::size_t tasks, std::size_t threads, const std::function<void(std::size_t, std::size_t)>& body,
                  const Progress& progress = {});

/// Ends the idle threads, before a fork. The child would wait for ever on those of GNU OpenMP, as only its parent has
/// them.
void end_threads();

}  // namespace sketchwarp
