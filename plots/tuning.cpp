#include "plots/tuning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>

#include "core/text.hpp"

namespace sketchwarp::plots {
namespace {

constexpr const char* leave_one_out_label = "Leave-one-out error rate (%)";

/// The first with the fewest errors in each run of trials that share the key.
std::vector<Trial> best_of_runs(const std::vector<Trial>& trials, auto key) {
    std::vector<Trial> best;
    for (const Trial& trial : trials) {
        if (best.empty() || std::invoke(key, best.back()) != std::invoke(key, trial)) best.push_back(trial);
        if (trial.errors < best.back().errors) best.back() = trial;
    }
    return best;
}

BarChart bars_of_trials(const std::vector<Trial>& trials, std::size_t references) {
    BarChart chart{.axis = {leave_one_out_label}, .series = {Bars{}}};
    for (const Trial& trial : trials) {
        chart.categories.push_back(
            fmt::format("{}, window {}, k = {}", trial.measure.text(), trial.window.text(), trial.k));
        chart.series[0].values.push_back(100.0 * trial.errors / references);
    }
    return chart;
}

LineChart curves_of_trials(const Tuning& tuning, const Dataset& references) {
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
    LineChart chart{.x = {one_window ? "k" : window_label}, .y = {leave_one_out_label}};
    for (auto& [k, marks] : by_k) {
        const auto drawn = marks.size() > 25 ? Curve::Style::line : Curve::Style::line_and_marks;
        chart.curves.push_back({one_window ? "" : fmt::format("k = {}", k), std::move(marks), drawn});
    }
    chart.curves.push_back({"chosen", {mark_of(tuning.best)}, Curve::Style::marks});
    return chart;
}

}  // namespace

std::vector<Trial> best_for_each_measure(const Tuning& tuning) { return best_of_runs(tuning.trials, &Trial::measure); }

Figure tuning_figure(const Tuning& tuning, const Dataset& references) {
    const Trial& best = tuning.best;
    const std::vector<Trial> measures = best_for_each_measure(tuning);
    const std::vector<Trial> windows = best_of_runs(tuning.trials, &Trial::window);
    const std::string choice =
        measures.size() > 1 ? best.measure.text() : fmt::format("window {} and k = {}", best.window.text(), best.k);
    Figure figure{"tuning", fmt::format("Fewest errors at {}: {} of {}", choice, best.errors, references.size())};
    const std::vector<Trial> names = best_of_runs(measures, [](const Trial& trial) { return trial.measure.name(); });
    if (measures.size() > 1)
        figure.chart = bars_of_trials(names.size() > 1 && measures.size() > 30 ? names : measures, references.size());
    else if (windows.size() > 1 && windows.back().window.slope() > 0)
        figure.chart = bars_of_trials(windows, references.size());
    else
        figure.chart = curves_of_trials(tuning, references);
    return figure;
}

}  // namespace sketchwarp::plots
