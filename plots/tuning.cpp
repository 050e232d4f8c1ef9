#include "plots/tuning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"

namespace sketchwarp::plots {

Figure tuning_figure(const Tuning& tuning, const Dataset& references) {
    std::size_t longest = 0;
    for (std::size_t i = 0; i < references.size(); ++i) longest = std::max(longest, references.length(i));
    const bool one_window = tuning.trials.front().window == tuning.trials.back().window;
    const bool percentages =
        std::ranges::all_of(tuning.trials, [](const Trial& trial) { return trial.window.text().ends_with('%'); });
    const auto mark_of = [&](const Trial& trial) {
        const std::string text = trial.window.text();
        const double window = percentages ? parse_double(text.substr(0, text.size() - 1)).value_or(missing)
                                          : trial.window.radius(longest, longest);
        return Mark{one_window ? trial.k : window, 100.0 * trial.errors / references.size()};
    };

    std::map<std::size_t, std::vector<Mark>> by_k;
    for (const Trial& trial : tuning.trials) by_k[one_window ? 0 : trial.k].push_back(mark_of(trial));
    const char* window_label = percentages ? "Window (% of the longer series)" : "Window (radius in points)";
    LineChart chart{.x = {one_window ? "k" : window_label}, .y = {"Leave-one-out error rate (%)"}};
    for (auto& [k, marks] : by_k) {
        const auto style = marks.size() > 25 ? Curve::Style::line : Curve::Style::line_and_marks;
        chart.curves.push_back({one_window ? "" : fmt::format("k = {}", k), std::move(marks), style});
    }
    chart.curves.push_back({"chosen", {mark_of(tuning.best)}, Curve::Style::marks});
    return {"tuning",
            fmt::format("Fewest errors at window {} and k = {}: {} of {}", tuning.best.window.text(), tuning.best.k,
                        tuning.best.errors, references.size()),
            std::move(chart)};
}

}  // namespace sketchwarp::plots
