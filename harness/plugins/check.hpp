// Tests a plug-in against the naive kernel.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "harness/plugins/plugin.hpp"

namespace sketchwarp::harness {

struct CheckedCase {
    std::string_view name;
    /// One of right, wrong, crashed, hung, approximate (it ran, and says that it is not exact), skipped (its traits
    /// rule the case out) and not run (it hung before).
    std::string_view verdict;
    /// How many pairs the case has.
    std::size_t pairs = 0;
    /// These are set if it failed: the smallest input found that shows it, what happened, and perhaps what to mend.
    std::string input{};
    std::string problem{};
    std::string hint{};

    bool failed() const { return !problem.empty(); }
};

/// The distance has no window. The same seed gives the same cases. Throws UsageError if the plug-in's traits name
/// another distance.
std::vector<CheckedCase> check_plugin(const Plugin& plugin, const Distance& distance, std::uint64_t seed);

}  // namespace sketchwarp::harness
