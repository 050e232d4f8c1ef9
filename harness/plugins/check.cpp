#include "harness/plugins/check.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "elastic/offsets.hpp"
#include "harness/plugins/examiner.hpp"
#include "harness/plugins/mistakes.hpp"

namespace sketchwarp::harness {
namespace {

struct AskedCase {
    std::string_view name;
    std::size_t pairs;
    const Examiner* examiner;
    /// Empty if it was skipped or not run.
    std::vector<Finding> findings{};
};

/// Long series are left out, as each mistake would take long to try on them.
void add_evidence(const AskedCase& asked, std::vector<Evidence>& evidence) {
    for (const Finding& finding : asked.findings) {
        if (finding.cause.empty() && finding.probe.m() * finding.probe.n() <= 1000)
            evidence.push_back({&finding.probe, finding.reply.plain, finding.right});
    }
}

bool is_long(const Probe& probe) { return probe.m() + probe.n() > 60; }

std::string input_of(const Finding& finding) {
    const double distance = finding.cause.empty() ? finding.reply.plain : finding.right;
    const bool has_cutoff =
        std::isfinite(distance) && (finding.fault != Fault::distance || std::isnan(finding.reply.under_cutoff));
    return fmt::format("{}, cutoff = {}", finding.probe.text(),
                       has_cutoff ? finding.probe.cutoff_for(distance) : infinity);
}

std::string problem_of(const Finding& finding) {
    const auto [plain, under_cutoff] = finding.reply;
    switch (finding.fault) {
        case Fault::distance:
            return fmt::format("it gave {}; the right value is {}", std::isnan(under_cutoff) ? NAN : plain,
                               finding.right);
        case Fault::lost_under_cutoff:
            return fmt::format("it gave {}; the right value is {}", under_cutoff, finding.right);
        case Fault::kept_above_cutoff:
            return fmt::format("it gave {}; the right value is inf, as the distance {} is above the cutoff",
                               under_cutoff, finding.right);
        case Fault::lower_bound:
            return fmt::format("its lower bound {} is above the distance {}", std::max(plain, under_cutoff),
                               finding.right);
        default: return fmt::format("{}; the distance is {}", finding.cause, finding.right);
    }
}

std::string hint_for_distance(const Finding& finding, const AskedCase& asked, std::span<const Evidence> all_evidence,
                              const Distance& distance, const PluginTraits& traits) {
    std::vector<Evidence> evidence{{&finding.probe, finding.reply.plain, finding.right}};
    add_evidence(asked, evidence);
    std::string advice = advice_on(evidence, all_evidence, distance, traits);
    if (!advice.empty()) return advice;
    const auto is_large = [](double value) { return std::abs(value) > 1000; };
    if (std::ranges::any_of(finding.probe.a, is_large) || std::ranges::any_of(finding.probe.b, is_large))
        return "a number that stands for infinity may be too small, or an int may overflow; use INFINITY and double";
    return is_long(finding.probe) ? "an array of fixed size may be too short" : "";
}

std::string hint_for(const Finding& finding) {
    const bool is_at_cutoff = finding.probe.cutoff_share == 1 || finding.right == 0;
    switch (finding.fault) {
        case Fault::lost_under_cutoff:
            return is_at_cutoff
                       ? "a distance that equals the cutoff is kept; compare with >, not with >="
                       : "give up only when every cell of a row is above the cutoff, in the units of the result";
        case Fault::kept_above_cutoff:
            return "compare the last cell with the cutoff too, and return INFINITY if it is above";
        case Fault::lower_bound: return "a bound must hold for every input; return 0 where yours does not apply";
        case Fault::hang:
            return "a loop may never end, as with an unsigned index that counts down, or a recursion may have no memo";
        default:
            if (finding.cause.find("crashed") == std::string::npos) return "";
            return is_long(finding.probe)
                       ? "an array of fixed size may be too short, or one on the stack too large; use malloc"
                       : "an index may be out of range; they start at 0, and an unsigned difference wraps around below "
                         "0";
    }
}

CheckedCase report_on(const AskedCase& asked, std::span<const Evidence> all_evidence, const Plugin& plugin,
                      const Distance& distance) {
    if (asked.findings.empty()) return {asked.name, asked.pairs == 0 ? "skipped" : "not run", asked.pairs};
    // A crash or a hang is the last finding, and outweighs a wrong answer.
    const auto first =
        asked.findings.back().cause.empty()
            ? std::ranges::find_if(asked.findings, [](const Finding& one) { return one.fault != Fault::none; })
            : asked.findings.end() - 1;
    if (first == asked.findings.end())
        return {asked.name, plugin.traits.approximate && asked.name != "lower bound" ? "approximate" : "right",
                asked.pairs};

    const bool repeats = first->fault == Fault::hang || asked.examiner->ask({&first->probe, 1})[0].fault != Fault::none;
    const Finding finding = repeats ? asked.examiner->smallest(*first) : *first;
    CheckedCase checked{asked.name, "wrong", asked.pairs, input_of(finding), problem_of(finding)};
    if (!finding.cause.empty()) checked.verdict = finding.fault == Fault::hang ? "hung" : "crashed";
    if (!repeats) {
        checked.hint =
            "it fails only after other calls, so it may read memory that it has not set, or write outside an array";
    } else if (finding.fault == Fault::distance) {
        checked.hint = hint_for_distance(finding, asked, all_evidence, distance, plugin.traits);
    } else {
        checked.hint = hint_for(finding);
    }
    return checked;
}

}  // namespace

std::vector<CheckedCase> check_plugin(const Plugin& plugin, const Distance& distance, std::uint64_t seed) {
    plugin.require_fit(distance, Dataset(), 0);
    const Examiner of_distance(plugin, distance, Examiner::Subject::distance);
    const Examiner of_bound(plugin, distance, Examiner::Subject::lower_bound);
    std::vector<AskedCase> asked;
    bool has_hung = false;
    const auto ask = [&](std::string_view name, const std::vector<Probe>& probes, const Examiner& examiner) {
        asked.push_back({name, probes.size(), &examiner});
        if (probes.empty() || has_hung) return;
        asked.back().findings = examiner.ask(probes);
        has_hung = asked.back().findings.back().fault == Fault::hang;
    };

    std::vector<Probe> all_probes;
    std::vector<Evidence> evidence;
    const auto is_too_long = [&](const Probe& probe) {
        return distance.measure.name() == "wdtw" &&
               distance.measure.parameter(0) > steepest_weights(std::max(probe.m(), probe.n()));
    };
    for (auto& [name, probes] : probe_cases(plugin.traits, seed)) {
        std::erase_if(probes, is_too_long);
        ask(name, probes, of_distance);
        add_evidence(asked.back(), evidence);
        all_probes.insert(all_probes.end(), probes.begin(), probes.end());
    }
    if (plugin.lower_bound != nullptr) ask("lower bound", all_probes, of_bound);

    std::vector<CheckedCase> checked;
    checked.reserve(asked.size());
    for (const AskedCase& one : asked) checked.push_back(report_on(one, evidence, plugin, distance));
    return checked;
}

}  // namespace sketchwarp::harness
