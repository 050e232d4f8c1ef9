#include "plots/gnuplot.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace sketchwarp::plots {
namespace {

/// A nameless file. Unlike a pipe it never fills, so neither process waits for the other.
class Spool {
public:
    explicit Spool(std::string_view content = "") : file_(std::tmpfile()) {
        if (file_ == nullptr || std::fwrite(content.data(), 1, content.size(), file_) != content.size())
            fail("cannot write a temporary file for gnuplot: {}", std::strerror(errno));
        std::rewind(file_);
    }
    Spool(const Spool&) = delete;
    Spool& operator=(const Spool&) = delete;
    ~Spool() { std::fclose(file_); }

    int descriptor() const { return fileno(file_); }

    std::string content() const {
        std::string bytes(lseek(descriptor(), 0, SEEK_END), '\0');
        if (pread(descriptor(), bytes.data(), bytes.size(), 0) != std::ssize(bytes))
            fail("cannot read gnuplot's output: {}", std::strerror(errno));
        return bytes;
    }

private:
    std::FILE* file_;
};

pid_t start_gnuplot(const Spool& input, const Spool& output, const Spool& errors) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
    std::string program = "gnuplot";
    std::string option = "--default-settings";
    const std::array<char*, 3> arguments{program.data(), option.data(), nullptr};
    pid_t child = 0;
    const int error = posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) fail("cannot start gnuplot, which draws the figures: {}", std::strerror(error));
    return child;
}

}  // namespace

std::string run_gnuplot(std::string_view script) {
    const Spool input(script);
    const Spool output;
    const Spool errors;
    const pid_t child = start_gnuplot(input, output, errors);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    if (status == 0) return output.content();
    const std::string complaint(trim(errors.content()));
    fail("gnuplot failed: {}", trim(complaint.substr(complaint.rfind('\n') + 1)));
}

}  // namespace sketchwarp::plots
