// The inputs on which a plug-in is checked, and how a failing one is made smaller.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/plugins/traits.hpp"
#include "sketchwarp/neighbour_queue.hpp"

namespace sketchwarp::harness {

struct Probe {
    std::vector<double> a;
    std::vector<double> b;
    std::size_t dimensions = 1;
    std::optional<std::size_t> radius{};
    /// If set, a second call has a cutoff of this many times the plug-in's own first answer. That may differ from ours
    /// in the last digits, and only its own can be exactly at the cutoff.
    std::optional<double> cutoff_share{};

    std::size_t m() const { return a.size() / dimensions; }
    std::size_t n() const { return b.size() / dimensions; }
    /// As a plug-in is given it.
    std::size_t radius_or_length() const { return radius.value_or(std::max(m(), n())); }

    /// The cutoff of that second call. A share above 1 gives one above the distance, even if that is negative.
    double cutoff_for(double distance) const {
        return !cutoff_share ? infinity : distance * (distance < 0 ? 2 - *cutoff_share : *cutoff_share);
    }

    /// Whether a plug-in with these traits takes its series.
    bool suits(const PluginTraits& traits) const;

    /// Such as "a = (1, 2), m = 2, b = (0), n = 1, dimensions = 1, radius = 2", with no radius if there is no window.
    /// Long series are cut short.
    std::string text() const;
};

/// What one of a plug-in's functions answered to a probe, with no cutoff and then, if the probe has one, with it.
struct Reply {
    double plain = 0;
    double under_cutoff = 0;
};

/// Probes that share one difficulty, such as unequal lengths, from the smallest up.
struct ProbeCase {
    std::string_view name;
    /// Empty if the traits rule the difficulty out.
    std::vector<Probe> probes;
};

std::vector<ProbeCase> probe_cases(const PluginTraits& traits, std::uint64_t seed);

/// Probes that are each one step simpler, the greatest steps first.
std::vector<Probe> simpler_probes(const Probe& probe);

}  // namespace sketchwarp::harness
