#include "harness/learned_window.hpp"

#include "harness/workload.hpp"
#include "sketchwarp/tune.hpp"

namespace sketchwarp::harness {

Window learn_window(const Point& point, const Dataset& references, const Options& options, Measurement& measurement) {
    Names key = workload_identity(point);
    for (const char* name : {"measure", "cost", "k", "threads"}) key.push_back(point.text(name));
    const auto& [window, seconds] = measurement.context.remember_each("learned window", key, [&] {
        Window best;
        const double time =
            measurement.time([&] { best = tune(references, {.ks = {point.count("k")}}, options).best.window; });
        return std::pair(best, time);
    });
    measurement.measures.set("learned_window", window.text());
    if (measurement.repetition == 0) measurement.measures.set("learning_seconds", seconds);
    return window;
}

}  // namespace sketchwarp::harness
