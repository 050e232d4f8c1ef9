#include "harness/embedded.hpp"

namespace sketchwarp::harness {
namespace {

#include "embedded.inc"

}  // namespace

Build this_build() { return build; }

std::span<const BuiltInConfig> built_in_configs() { return configs; }

}  // namespace sketchwarp::harness
