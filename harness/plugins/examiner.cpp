#include "harness/plugins/examiner.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "elastic/rule.hpp"

namespace sketchwarp::harness {
namespace {

/// A read-only copy of values, with a closed page right after it. To write them, or to read past them, is a crash.
class GuardedValues {
public:
    explicit GuardedValues(const std::vector<double>& values) {
        const std::size_t page = sysconf(_SC_PAGESIZE);
        const std::size_t open = (values.size() * sizeof(double) / page + 1) * page;
        pages_ = map_shared(open + page);
        double* const end = static_cast<double*>(pages_.get()) + open / sizeof(double);
        first_ = std::ranges::copy_backward(values, end).out;
        mprotect(pages_.get(), open, PROT_READ);
        mprotect(end, page, PROT_NONE);
    }

    const double* data() const { return first_; }

private:
    std::shared_ptr<void> pages_;
    const double* first_;
};

double right_distance(const Probe& probe, const Distance& distance) {
    const Options options{.cost = distance.cost,
                          .window = probe.radius ? Window::of_radius(*probe.radius) : Window(),
                          .kernel = "naive",
                          .measure = distance.measure,
                          .steps = distance.steps,
                          .normalised = distance.normalised};
    return distance_or_infinity({probe.a, probe.dimensions}, {probe.b, probe.dimensions}, options);
}

Reply reply_to(const Probe& probe, Plugin::PairFunction function) {
    const GuardedValues a(probe.a);
    const GuardedValues b(probe.b);
    const auto call = [&](double cutoff) {
        return function(a.data(), probe.m(), b.data(), probe.n(), probe.dimensions, probe.radius_or_length(), cutoff);
    };
    Reply reply{call(infinity)};
    if (probe.cutoff_share && std::isfinite(reply.plain)) reply.under_cutoff = call(probe.cutoff_for(reply.plain));
    return reply;
}

}  // namespace

std::vector<Finding> Examiner::ask(std::span<const Probe> probes, double patience) const {
    const SharedArray<Reply> replies(probes.size());
    const SharedArray<std::size_t> answered(1);
    std::size_t most_cells = 0;
    for (const Probe& probe : probes) most_cells = std::max(most_cells, probe.m() * probe.n());
    const auto answer_all = [&] {
        for (std::size_t& i = answered[0]; i < probes.size(); ++i) {
            replies[i] = reply_to(probes[i], subject_ == Subject::distance ? plugin_.distance : plugin_.lower_bound);
            plugin_.isolation.beat();
        }
    };
    const Ending ending = plugin_.isolation.run(answer_all, patience * (1 + 3e-6 * static_cast<double>(most_cells)));

    std::vector<Finding> findings;
    for (std::size_t i = 0; i < std::min(answered[0] + 1, probes.size()); ++i) {
        Finding& finding = findings.emplace_back(Finding{probes[i], right_distance(probes[i], distance_), replies[i]});
        finding.fault = judge(finding);
    }
    if (ending.kind != Ending::Kind::finished) {
        findings.back().fault = ending.kind == Ending::Kind::hung ? Fault::hang : Fault::crash;
        findings.back().cause = ending.cause;
    }
    return findings;
}

Fault Examiner::judge(const Finding& finding) const {
    const auto [plain, under_cutoff] = finding.reply;
    const Probe& probe = finding.probe;
    const bool had_cutoff = probe.cutoff_share && std::isfinite(plain);
    const double scale = cancelling_scale(distance_.measure, probe.m(), probe.n());
    if (subject_ == Subject::lower_bound) {
        // Under a cutoff a bound may stop early, and give infinity if the distance is above that cutoff.
        const double most = finding.right + foreign_tolerance * (std::abs(finding.right) + scale);
        const bool holds = plain <= most && (!had_cutoff || under_cutoff <= most || probe.cutoff_for(plain) < most);
        return holds ? Fault::none : Fault::lower_bound;
    }
    if (plugin_.traits.approximate) {
        const double least = traits_of(distance_.measure).total == Total::soft ? -infinity : 0;
        const bool is_sane =
            (std::isfinite(plain) || plain == finding.right) && plain >= least && under_cutoff >= least;
        return is_sane ? Fault::none : Fault::distance;
    }
    if (!agrees_to_nine_digits(plain, finding.right, scale)) return Fault::distance;
    if (!had_cutoff) return Fault::none;
    if (plain > probe.cutoff_for(plain)) return under_cutoff == infinity ? Fault::none : Fault::kept_above_cutoff;
    return agrees_to_nine_digits(under_cutoff, finding.right, scale) ? Fault::none : Fault::lost_under_cutoff;
}

Finding Examiner::smallest(const Finding& finding) const {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point deadline = Clock::now() + std::chrono::seconds(4);
    // Each step that still hangs must be waited for, so the wait is short, and the last step is asked again in full.
    const bool hangs = finding.fault == Fault::hang;
    Finding least = finding;
    for (bool has_shrunk = true; std::exchange(has_shrunk, false);) {
        for (const Probe& probe : simpler_probes(least.probe)) {
            if (Clock::now() > deadline) break;
            if (!probe.suits(plugin_.traits)) continue;
            Finding next = ask({&probe, 1}, hangs ? 0.1 : 2).front();
            has_shrunk = next.fault == finding.fault;
            if (!has_shrunk) continue;
            least = std::move(next);
            break;
        }
    }
    if (hangs) least = ask({&least.probe, 1}).front();
    return least.fault == finding.fault ? least : finding;
}

}  // namespace sketchwarp::harness
