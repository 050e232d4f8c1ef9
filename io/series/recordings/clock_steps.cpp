#include "io/series/recordings/clock_steps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace sketchwarp {

double usual_step_of(std::span<const double> times) {
    constexpr std::size_t enough = 1000;
    std::vector<double> steps;
    for (std::size_t i = 1; i < times.size() && steps.size() < enough; ++i) {
        if (times[i] > times[i - 1]) steps.push_back(times[i] - times[i - 1]);
    }
    if (steps.empty()) return NAN;
    const auto median = steps.begin() + (std::ssize(steps) - 1) / 2;
    std::nth_element(steps.begin(), median, steps.end());
    return *median;
}

void LongSteps::add(double before, double after, Times clock) {
    if (count_++ == 0) first_ = time_text(before, clock) + " to " + time_text(after, clock);
}

void LongSteps::add_all(std::span<const double> times, Times clock) {
    // Most clocks are too even to need their median.
    double shortest = INFINITY;
    double longest = 0;
    for (std::size_t i = 1; i < times.size(); ++i) {
        const double step = times[i] - times[i - 1];
        if (step > 0) shortest = std::min(shortest, step);
        longest = std::max(longest, step);
    }
    if (longest / shortest <= least_) return;
    const double usual = usual_step_of(times);
    for (std::size_t i = 1; i < times.size(); ++i) {
        if ((times[i] - times[i - 1]) / usual > least_) add(times[i - 1], times[i], clock);
    }
}

void LongSteps::tell(const Notes& notes, std::string_view file, std::string_view meaning) {
    if (count_ > 0 && notes) {
        notes(fmt::format("{}: the clock takes {} step{} of over {} times its usual one, first from {}; {}", file,
                          count_, count_ == 1 ? "" : "s", least_, first_, meaning));
    }
    count_ = 0;
}

}  // namespace sketchwarp
