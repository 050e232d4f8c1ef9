#pragma once

#include <filesystem>
#include <functional>

#include "cli/command.hpp"
#include "harness/plugins/plugin.hpp"

namespace sketchwarp::cli {

/// Compiles and loads the file, and shows what the compiler says.
std::shared_ptr<const harness::Plugin> load_plugin(const std::filesystem::path& file);

/// Declares --plugin, which may be repeated. `loaded` is called for each, before any later option is read.
void declare_plugins(Arguments& arguments, const std::string& help,
                     const std::function<void(std::shared_ptr<const harness::Plugin>)>& loaded);

/// From now on a crash ends the program with a line that names the plug-in, and the command that finds the cause.
void blame_crashes_on(const harness::Plugin& plugin);

}  // namespace sketchwarp::cli
