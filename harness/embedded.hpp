// What the program carries of the source tree that it was built from.
#pragma once

#include <span>
#include <string_view>

namespace sketchwarp::harness {

struct Build {
    std::string_view version;
    /// Empty if it was not built from a git checkout.
    std::string_view commit;
    std::string_view compiler;
};

Build this_build();

struct EmbeddedFile {
    std::string_view name;
    std::string_view text;
};

/// The files of experiments/, named without their ending.
std::span<const EmbeddedFile> built_in_configs();

/// The files of plugins/c/.
std::span<const EmbeddedFile> plugin_sources();

}  // namespace sketchwarp::harness
