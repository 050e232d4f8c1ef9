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

struct BuiltInConfig {
    std::string_view name;
    std::string_view text;
};

/// The files of experiments/.
std::span<const BuiltInConfig> built_in_configs();

}  // namespace sketchwarp::harness
