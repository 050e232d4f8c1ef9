#include "harness/learning.hpp"

#include "core/text.hpp"
#include "harness/workload.hpp"
#include "sketchwarp/tune.hpp"

namespace sketchwarp::harness {

std::optional<std::string> measure_to_learn(std::string_view text) {
    const std::size_t colon = text.rfind(':');
    if (colon == std::string_view::npos || lower_case(trim(text.substr(colon + 1))) != "learned") return std::nullopt;
    return std::string(text.substr(0, colon));
}

void learn(const Point& point, const Dataset& references, Options& options, Measurement& measurement) {
    const std::optional<std::string> measure = measure_to_learn(point.text("measure"));
    const bool learns_window = point.text("window") == "learned";
    if (!measure && !learns_window) return;
    Names key = workload_identity(point);
    key.insert(key.end(), {Distance::of(options).text(), point.text("measure"), point.text("window"), point.text("k"),
                           point.text("threads")});
    const auto& [best, seconds] = measurement.context.remember_each("learned", key, [&] {
        Grid grid{.ks = {point.count("k")}};
        if (!learns_window) grid.windows = {options.window};
        if (measure) grid.measures = ElasticMeasure::candidates(*measure, references, options);
        Trial chosen;
        const double time = measurement.time([&] { chosen = tune(references, grid, options).best; });
        return std::pair(chosen, time);
    });
    options.window = best.window;
    options.measure = best.measure;
    if (learns_window) measurement.measures.set("learned_window", best.window.text());
    if (measure) measurement.measures.set("learned_measure", best.measure.text());
    if (measurement.repetition == 0) measurement.measures.set("learning_seconds", seconds);
}

}  // namespace sketchwarp::harness
