#include "cli/plugin_option.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <tuple>

#include "cli/terminal.hpp"

namespace sketchwarp::cli {

std::shared_ptr<const harness::Plugin> load_plugin(const std::filesystem::path& file) {
    return std::make_shared<const harness::Plugin>(file, note);
}

void declare_plugins(Arguments& arguments, const std::string& help,
                     const std::function<void(std::shared_ptr<const harness::Plugin>)>& loaded) {
    const Arguments::Reader read = [loaded, names = std::vector<std::string>()](const std::string& file) mutable {
        const auto plugin = load_plugin(file);
        harness::require_new_kernel_name(plugin->name, names);
        names.push_back(plugin->name);
        loaded(plugin);
    };
    arguments.add_many("--plugin", read, help).shown_as("FILE");
}

void blame_crashes_on(const harness::Plugin& plugin) {
    static std::string message;
    message =
        fmt::format("sketchwarp: a crash, most likely in the plug-in {}; `sketchwarp check` looks for its cause\n",
                    printable(plugin.name));
    const auto report = [](int) {
        // Of threads that crash together, the first speaks and the others wait for the end.
        static std::atomic_flag is_reported;
        while (is_reported.test_and_set()) pause();
        std::ignore = write(STDERR_FILENO, message.data(), message.size());
        _exit(1);
    };
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) std::signal(fault, report);
}

}  // namespace sketchwarp::cli
