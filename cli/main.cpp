#include <array>

#include "cli/command.hpp"

namespace sketchwarp::cli {

// The file commands/<name>.cpp defines <name>_command.
#define ENTRY(name) Command name##_command();
#include "commands.inc"
#undef ENTRY

}  // namespace sketchwarp::cli

int main(int argc, char** argv) {
    using namespace sketchwarp::cli;
    const std::array commands{
#define ENTRY(name) name##_command(),
#include "commands.inc"
    };
    return run_program(argc, argv, commands);
}
