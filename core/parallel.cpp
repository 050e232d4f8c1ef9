#include "core/parallel.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <utility>

#include "core/fail.hpp"

namespace sketchwarp {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// If another program holds a core, a team spins for a whole time slice until its last thread arrives, which can make
/// many short loops 15 times slower than one thread. So a team that keeps losing time rests for ten times as long.
class TeamAccount {
public:
    bool is_resting() const { return Clock::now() < rest_until_; }

    /// Takes how much sooner a loop ended than it would have on one thread, which may be negative.
    void add_gain(Clock::duration gain) {
        balance_ = std::min(balance_ + gain, most_credit);
        if (balance_ < -5ms) rest_until_ = Clock::now() - 10 * std::exchange(balance_, {});
    }

private:
    /// A team starts with it, as a new thread may wait a slice or two for its own core.
    static constexpr Clock::duration most_credit = 20ms;

    Clock::duration balance_ = most_credit;
    Clock::time_point rest_until_;
};

}  // namespace

std::size_t choose_threads(std::size_t requested) {
    if (requested > max_threads) fail<UsageError>("{} threads are more than the limit of {}", requested, max_threads);
    return requested > 0 ? requested : omp_get_max_threads();
}

void parallel_for(std::size_t tasks, std::size_t threads, const std::function<void(std::size_t, std::size_t)>& body,
                  const Progress& progress) {
    std::atomic<std::size_t> next = 0;
    std::atomic<std::size_t> done = 0;
    const auto take_task = [&](std::size_t thread) {
        const std::size_t task = next++;
        if (task >= tasks) return false;
        body(task, thread);
        ++done;
        if (progress && thread == 0) progress(done, tasks);
        return true;
    };

    thread_local TeamAccount account;
    const int team = static_cast<int>(std::min(choose_threads(threads), tasks));
    while (team <= 1 || account.is_resting()) {
        if (!take_task(0)) return;
    }

    const Clock::time_point start = Clock::now();
    Clock::rep busy = 0;
    std::exception_ptr failure;
#pragma omp parallel num_threads(team) reduction(+ : busy)
    try {
        const Clock::time_point arrival = Clock::now();
        while (take_task(omp_get_thread_num())) busy = (Clock::now() - arrival).count();
    } catch (...) {
        next = tasks;
#pragma omp critical(sketchwarp_failure)
        if (!failure) failure = std::current_exception();
    }
    if (failure) std::rethrow_exception(failure);
    account.add_gain(Clock::duration(busy) - (Clock::now() - start));
}

void end_threads() { omp_pause_resource_all(omp_pause_soft); }

}  // namespace sketchwarp
