// Running another program.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sketchwarp {

struct FinishedProcess {
    bool succeeded = false;
    std::string output;
    std::string errors;
};

/// Runs a program from the PATH, without a shell, and waits for it. Throws Error if it cannot start; `purpose` goes
/// into that message after "which", as in "draws the figures".
FinishedProcess run_process(std::vector<std::string> command, std::string_view purpose, std::string_view input = "");

}  // namespace sketchwarp
