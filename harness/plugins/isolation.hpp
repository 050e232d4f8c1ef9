// Runs a user's code in a process of its own, where a crash or a hang harms nothing else. That guards against mistakes,
// not against malice: the code may do all that the user may.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "sketchwarp/progress.hpp"

namespace sketchwarp::harness {

/// Zeroed pages that a child process shares with its parent.
std::shared_ptr<void> map_shared(std::size_t bytes);

/// Plain values that a child process writes for its parent.
template <class T>
class SharedArray : public std::span<T> {
public:
    explicit SharedArray(std::size_t count) : SharedArray(map_shared(count * sizeof(T)), count) {}

private:
    SharedArray(std::shared_ptr<void> pages, std::size_t count)
        : std::span<T>(static_cast<T*>(pages.get()), count), pages_(std::move(pages)) {}

    std::shared_ptr<void> pages_;
};

struct Ending {
    enum class Kind { finished, threw, crashed, hung };

    Kind kind = Kind::finished;
    /// Such as "it crashed (Segmentation fault)".
    std::string cause{};
};

/// In a handler, describes the exception. An Error is ours and speaks for itself; any other is blamed on `thrower`.
std::string describe_exception(std::string_view thrower);

class Isolation {
public:
    /// `poll` is called now and then while a child runs. It may throw, which ends the child.
    explicit Isolation(Progress poll) : poll_(std::move(poll)) {}

    /// Says that the work goes on. It seldom writes, so threads do not contend for it.
    void beat() const {
        if (!alive_[0].load(std::memory_order_relaxed)) alive_[0].store(true, std::memory_order_relaxed);
    }

    /// Runs the body in a child, whose output is discarded. The child is ended if it does not `beat` for `patience`
    /// seconds, or takes half of the machine's memory.
    Ending run(const std::function<void()>& body, double patience) const;

private:
    Progress poll_;
    SharedArray<std::atomic<bool>> alive_{1};
};

}  // namespace sketchwarp::harness
