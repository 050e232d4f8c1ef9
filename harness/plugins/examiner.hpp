// Puts probes to a plug-in, and judges its replies.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/plugins/plugin.hpp"
#include "harness/plugins/probes.hpp"

namespace sketchwarp::harness {

enum class Fault { none, distance, lost_under_cutoff, kept_above_cutoff, lower_bound, crash, hang };

struct Finding {
    Probe probe;
    double right = 0;
    Reply reply{};
    Fault fault = Fault::none;
    /// Of a crash or a hang.
    std::string cause{};
};

class Examiner {
public:
    enum class Subject { distance, lower_bound };

    Examiner(const Plugin& plugin, const Distance& distance, Subject subject)
        : plugin_(plugin), distance_(distance), subject_(subject) {}

    /// Asks them in turn, in one process. The findings stop at a crash or a hang. A call has `patience` seconds, and
    /// more for long series.
    std::vector<Finding> ask(std::span<const Probe> probes, double patience = 2) const;

    /// Simplifies the probe for as long as it still shows the same fault in a process of its own.
    Finding smallest(const Finding& finding) const;

private:
    Fault judge(const Finding& finding) const;

    const Plugin& plugin_;
    Distance distance_;
    Subject subject_;
};

}  // namespace sketchwarp::harness
