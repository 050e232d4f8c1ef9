#include "harness/embedded.hpp"

namespace sketchwarp::harness {
namespace {

#include "embedded.inc"

}  // namespace

Build this_build() { return build; }

std::span<const EmbeddedFile> built_in_configs() { return configs; }

std::span<const EmbeddedFile> plugin_sources() { return sources; }

}  // namespace sketchwarp::harness
