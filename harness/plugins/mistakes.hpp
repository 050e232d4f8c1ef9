// The mistakes that people make in writing DTW, each recognised by the answers that it gives.
#pragma once

#include <span>
#include <string>

#include "harness/plugins/probes.hpp"

namespace sketchwarp::harness {

/// A distance with no cutoff, as a plug-in gave it and as it should be.
struct Evidence {
    const Probe* probe;
    double given;
    double right;
};

/// Advice on the mistake that accounts for each answer of a failed case, or nothing. Where several mistakes do, it is
/// on the one that accounts for the most among all the cases, which must be as many as right DTW accounts for.
std::string advice_on(std::span<const Evidence> failed_case, std::span<const Evidence> all_cases,
                      const Distance& distance, const PluginTraits& traits);

}  // namespace sketchwarp::harness
