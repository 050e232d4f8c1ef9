#include "cluster/tasks.hpp"

#include <atomic>
#include <exception>

#include "core/parallel.hpp"

namespace sketchwarp::clustering {

Progress part_of(const Progress& whole, std::size_t index, std::size_t count) {
    if (!whole) return {};
    return [&whole, index, count](std::size_t done, std::size_t total) {
        constexpr std::size_t units = 1'000'000'000;
        const double share = (static_cast<double>(index) + static_cast<double>(done) / total) / count;
        whole(static_cast<std::size_t>(share * units), units);
    };
}

void run_long_tasks(std::size_t tasks, std::size_t threads, const LongTask& body, const Progress& progress) {
    struct Stopped {};
    std::exception_ptr cause;
    std::atomic<bool> is_stopped = false;
    const auto run = [&](std::size_t task, std::size_t thread) {
        const Progress poll = [&](std::size_t, std::size_t) {
            try {
                if (thread == 0 && progress) progress(task, tasks);
            } catch (...) {
                cause = std::current_exception();
                is_stopped = true;
            }
            if (is_stopped) throw Stopped();
        };
        body(task, thread, poll);
        poll(0, 0);
    };
    try {
        parallel_for(tasks, threads, run);
    } catch (const Stopped&) {
        std::rethrow_exception(cause);
    }
}

}  // namespace sketchwarp::clustering
