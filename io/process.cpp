#include "io/process.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "core/fail.hpp"

namespace sketchwarp {
namespace {

/// A nameless file. Unlike a pipe it never fills, so neither process waits for the other.
class Spool {
public:
    explicit Spool(std::string_view content = "") : file_(std::tmpfile()) {
        if (file_ == nullptr || std::fwrite(content.data(), 1, content.size(), file_) != content.size())
            fail("cannot write a temporary file: {}", std::strerror(errno));
        std::rewind(file_);
    }
    Spool(const Spool&) = delete;
    Spool& operator=(const Spool&) = delete;
    ~Spool() { std::fclose(file_); }

    int descriptor() const { return fileno(file_); }

    std::string content() const {
        std::string bytes(lseek(descriptor(), 0, SEEK_END), '\0');
        if (pread(descriptor(), bytes.data(), bytes.size(), 0) != std::ssize(bytes))
            fail("cannot read a temporary file: {}", std::strerror(errno));
        return bytes;
    }

private:
    std::FILE* file_;
};

}  // namespace

FinishedProcess run_process(std::vector<std::string> command, std::string_view purpose, std::string_view input) {
    const Spool given(input);
    const Spool output;
    const Spool errors;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, given.descriptor(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
    std::vector<char*> arguments(command.size() + 1);
    for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
    pid_t child = 0;
    const int error = posix_spawnp(&child, command[0].c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) fail("cannot start {}, which {}: {}", command[0], purpose, std::strerror(error));
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return {status == 0, output.content(), errors.content()};
}

}  // namespace sketchwarp
