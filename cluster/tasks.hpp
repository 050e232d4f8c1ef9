// Progress through work that has many parts, some of them long.
#pragma once

#include "sketchwarp/progress.hpp"

namespace sketchwarp::clustering {

/// The progress of step `index` of `count` equal ones. The result refers to `whole`.
Progress part_of(const Progress& whole, std::size_t index, std::size_t count);

/// Takes the task, the thread, and a function to call now and then, whose numbers are ignored.
using LongTask = std::function<void(std::size_t, std::size_t, const Progress&)>;

/// `parallel_for`, but when `progress` throws, the tasks that are under way on any thread stop too.
void run_long_tasks(std::size_t tasks, std::size_t threads, const LongTask& body, const Progress& progress);

}  // namespace sketchwarp::clustering
