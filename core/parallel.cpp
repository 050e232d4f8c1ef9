#include "core/parallel.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>

#include "core/fail.hpp"

namespace sketchwarp {

std::size_t choose_threads(std::size_t requested) {
    if (requested > max_threads) fail<UsageError>("{} threads are more than the limit of {}", requested, max_threads);
    return requested > 0 ? requested : omp_get_max_threads();
}

void parallel_for(std::size_t tasks, std::size_t threads, const std::function<void(std::size_t, std::size_t)>& body,
                  const Progress& progress) {
    std::atomic<std::size_t> next = 0;
    std::atomic<std::size_t> done = 0;
    const auto take_tasks = [&](std::size_t thread) {
        for (std::size_t task = next++; task < tasks; task = next++) {
            body(task, thread);
            ++done;
            if (progress && thread == 0) progress(done, tasks);
        }
    };

    const int team = static_cast<int>(std::min(choose_threads(threads), tasks));
    if (team <= 1) return take_tasks(0);

    std::exception_ptr failure;
#pragma omp parallel num_threads(team)
    try {
        take_tasks(omp_get_thread_num());
    } catch (...) {
        next = tasks;
#pragma omp critical(sketchwarp_failure)
        if (!failure) failure = std::current_exception();
    }
    if (failure) std::rethrow_exception(failure);
}

void end_threads() { omp_pause_resource_all(omp_pause_soft); }

}  // namespace sketchwarp
