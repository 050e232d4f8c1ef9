#include "harness/plugins/traits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"

namespace sketchwarp::harness {

PluginTraits PluginTraits::parse(std::string_view words) {
    PluginTraits traits;
    const std::array flags{&traits.approximate,   &traits.reentrant, &traits.no_window, &traits.equal_lengths,
                           &traits.one_dimension, &traits.sketches,  &traits.normalised};
    std::vector<std::string_view> names{"approximate",   "reentrant", "no-window", "equal-lengths",
                                        "one-dimension", "sketches",  "normalised"};
    for (const Cost cost : {Cost::mean_abs, Cost::squared, Cost::euclidean}) names.push_back(name_of(cost));
    const std::size_t first_steps = names.size();
    for (int steps = 0; steps <= static_cast<int>(Steps::symmetricP2); ++steps)
        names.push_back(name_of(static_cast<Steps>(steps)));
    const std::size_t first_measure = names.size();
    for (const std::string_view measure : ElasticMeasure::names()) names.push_back(measure);

    for (const std::string& word : split(words, " ,")) {
        const std::size_t position = find_name("trait", word.substr(0, word.find(':')), names);
        if (position < flags.size())
            *flags[position] = true;
        else if (position < first_steps)
            traits.cost = parse_cost(word);
        else if (position < first_measure)
            traits.steps = parse_steps(word);
        else
            traits.measure = ElasticMeasure::parse(word);
    }
    return traits;
}

void PluginTraits::set_defaults(Options& options) const {
    if (measure) options.measure = *measure;
    if (cost) options.cost = cost;
    if (steps) options.steps = *steps;
    if (normalised) options.normalised = true;
}

std::string PluginTraits::refusal(const Distance& distance) const {
    if (measure && *measure != distance.measure)
        return fmt::format("it computes {}, not {}", measure->text(), distance.measure.text());
    if (cost && *cost != distance.cost)
        return fmt::format("its cost is {}, not {}", name_of(*cost), name_of(distance.cost));
    if (const Steps own = steps.value_or(Steps::symmetric1); (measure || steps) && own != distance.steps)
        return fmt::format("its steps are {}, not {}", name_of(own), name_of(distance.steps));
    if ((measure || normalised) && normalised != distance.normalised)
        return normalised ? "it is normalised" : "its traits do not say that it is normalised";
    return no_window && distance.window != Window() ? "it takes no window" : "";
}

std::string PluginTraits::refusal(Series series, std::size_t other_length) const {
    if (equal_lengths && series.length() != other_length) return "it takes only series of equal lengths";
    if (one_dimension && series.dimensions != 1) return "it takes only one dimension";
    const auto fits_an_int = [](double value) { return value == std::trunc(value) && std::abs(value) < 1e8; };
    const bool is_refused = sketches && (series.dimensions != 2 || !std::ranges::all_of(series.values, fits_an_int));
    return is_refused ? "it takes only sketches, whose points are two whole numbers" : "";
}

}  // namespace sketchwarp::harness
