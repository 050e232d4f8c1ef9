#include "harness/plugins/isolation.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <fstream>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace sketchwarp::harness {
namespace {

/// Exit statuses that a user's own call of `exit` is unlikely to have.
constexpr int finished_status = 113;
constexpr int threw_status = 114;

/// The message of an exception, like that of a failed assertion, is the last line on standard error.
[[noreturn]] void live_as_child(const std::function<void()>& body, int errors) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) std::signal(fault, SIG_DFL);
    const int nothing = open("/dev/null", O_RDWR);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    try {
        body();
        _exit(finished_status);
    } catch (...) {
        dprintf(STDERR_FILENO, "\n%s", describe_exception("it").c_str());
    }
    _exit(threw_status);
}

/// A process that does not outlive this object.
class Child {
public:
    explicit Child(const std::function<void()>& body) {
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0) fail("cannot make a pipe: {}", std::strerror(errno));
        end_threads();
        id_ = fork();
        if (id_ == 0) live_as_child(body, ends[1]);
        errors_ = ends[0];
        close(ends[1]);
        if (id_ > 0) return;
        close(errors_);
        fail("cannot start a process: {}", std::strerror(errno));
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() {
        if (id_ > 0) end();
        close(errors_);
    }

    /// Waits a moment for what it writes. Returns false once it has ended.
    bool listen() {
        pollfd wanted{errors_, POLLIN, 0};
        if (poll(&wanted, 1, 50) <= 0) return true;
        std::array<char, 4096> bytes{};
        const ssize_t count = read(errors_, bytes.data(), bytes.size());
        said_.erase(0, said_.size() - std::min(said_.size(), bytes.size()));
        if (count > 0) said_.append(bytes.data(), count);
        return count != 0;
    }

    bool holds_half_the_memory() const {
        long mapped = 0;
        long resident = 0;
        std::ifstream(fmt::format("/proc/{}/statm", id_)) >> mapped >> resident;
        return resident > sysconf(_SC_PHYS_PAGES) / 2;
    }

    /// A process that is already exiting keeps its own status.
    Ending end() {
        kill(id_, SIGKILL);
        int status = 0;
        while (waitpid(id_, &status, 0) < 0 && errno == EINTR) continue;
        id_ = 0;
        const std::string said(last_line(said_));
        if (WIFEXITED(status) && WEXITSTATUS(status) == finished_status) return {};
        if (WIFEXITED(status) && WEXITSTATUS(status) == threw_status) return {Ending::Kind::threw, said};
        const std::string how = WIFEXITED(status) ? fmt::format("it called exit({})", WEXITSTATUS(status))
                                                  : fmt::format("it crashed ({})", strsignal(WTERMSIG(status)));
        return {Ending::Kind::crashed, said.empty() ? how : fmt::format("{} after it printed: {:.200}", how, said)};
    }

private:
    pid_t id_ = 0;
    int errors_ = -1;
    std::string said_;
};

}  // namespace

std::shared_ptr<void> map_shared(std::size_t bytes) {
    void* const pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    return {pages, [bytes](void* start) { munmap(start, bytes); }};
}

std::string describe_exception(std::string_view thrower) try { throw; } catch (const Error& error) {
    return error.what();
} catch (const std::exception& error) {
    return fmt::format("{} threw an exception ({})", thrower, error.what());
} catch (...) {
    return fmt::format("{} threw an exception", thrower);
}

Ending Isolation::run(const std::function<void()>& body, double patience) const {
    using Clock = std::chrono::steady_clock;
    Child child(body);
    // A long gap between two looks counts as a short one, so that being suspended is not taken for a hang.
    double silence = 0;
    for (Clock::time_point looked = Clock::now(); child.listen();) {
        const Clock::time_point before = std::exchange(looked, Clock::now());
        const double gap = std::min(std::chrono::duration<double>(looked - before).count(), 0.1);
        silence = alive_[0].exchange(false) ? 0 : silence + gap;
        if (silence > patience) {
            return {Ending::Kind::hung,
                    fmt::format("a call did not return in {:.2g} s (it hangs, or is just far slower than mn steps)",
                                patience)};
        }
        if (child.holds_half_the_memory())
            return {Ending::Kind::crashed,
                    "it took half of the machine's memory; does every return free what it took?"};
        if (poll_) poll_(0, 1);
    }
    return child.end();
}

}  // namespace sketchwarp::harness
