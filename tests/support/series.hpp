// Awkward series and distances for property tests.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "core/random.hpp"
#include "sketchwarp/dataset.hpp"
#include "tests/support/definitions.hpp"

namespace sketchwarp::testing {

/// How many times as many random trials to run.
inline int trials() {
    const char* const more = std::getenv("SKETCHWARP_TRIALS");
    return more != nullptr ? std::atoi(more) : 1;
}

/// Random walks of about `step` a point, folded into [offset, offset + range].
struct Walks {
    const char* name;
    double offset;
    double range;
    double step;
    bool whole;

    std::vector<double> make(Random& random, std::size_t length, std::size_t dimensions) const {
        std::vector<double> values(length * dimensions);
        for (std::size_t at = 0; at < values.size(); ++at) {
            const double next =
                at < dimensions ? random.uniform(0, range) : values[at - dimensions] + step * random.normal();
            values[at] = std::abs(range - std::fmod(std::abs(next - range), 2 * range));
        }
        for (double& value : values) value = offset + (whole ? std::round(value) : value);
        return values;
    }
};

inline constexpr std::array awkward_walks{
    Walks{"bytes", 0, 255, 30, true},
    Walks{"many ties", 0, 2, 1, true},
    Walks{"constant", 7, 0.1, 0.01, true},
    Walks{"saturating", -16000, 32767, 9000, true},
    Walks{"too wide for 16 bits", 0, 100000, 20000, true},
    Walks{"smooth fractions", -3, 6, 0.1, false},
    Walks{"noise", -1, 2, 2, false},
    Walks{"large offset", 1e15, 40, 3, false},
    Walks{"large whole offset", -4e14, 300, 20, true},
    Walks{"tiny", 0, 1e-130, 1e-131, false},
    Walks{"underflowing", 0, 1e-161, 1e-162, false},
    Walks{"huge", -1e130, 3e130, 1e129, false},
    Walks{"overflowing", -1e154, 3e154, 1e153, false},
};

inline Cost random_cost(Random& random) { return static_cast<Cost>(random.below(3)); }

inline Window random_window(Random& random) {
    const std::array texts{"none", "none", "none", "0", "1", "3", "9", "40", "10%", "35%"};
    return Window::parse(texts[random.below(texts.size())]);
}

/// Its parameters are the usual ones, or 0, or of about the size of these walks' costs.
inline ElasticMeasure random_measure(Random& random, const Walks& walks, std::string_view name) {
    std::string text(name);
    const bool is_soft = name.starts_with("soft");
    for (auto left = std::ranges::count(ElasticMeasure::usage(name), ':'); left > 0; --left) {
        if (name != "edr" && random.chance(0.2)) break;
        double size = std::array{0.0, walks.step, walks.step * walks.step}[random.below(3)];
        if (name == "wdtw") size = random.chance(0.5) ? 0.02 : 0.3;
        if (is_soft) size = std::clamp(size, 1e-3, 1e100);
        text += fmt::format(":{}", std::min(size, 1e300) * random.uniform(0.01, 3));
    }
    return ElasticMeasure::parse(text);
}

/// Any distance that means something. A third are DTW, which has the most code of its own.
inline Options random_options(Random& random, const Walks& walks, std::string_view name = "") {
    const auto names = ElasticMeasure::names();
    if (name.empty()) name = random.chance(0.3) ? names[0] : names[random.below(names.size())];
    Options options{
        .cost = random_cost(random), .window = random_window(random), .measure = random_measure(random, walks, name)};
    const bool has_gaps = name == "erp" || name == "lcss" || name == "edr";
    const bool is_sum = name != "lcss" && name != "edr" && name != "frechet" && name != "soft-dtw-divergence";
    if (name == "dtw" && random.chance(0.4)) options.steps = static_cast<Steps>(1 + random.below(5));
    if (!has_gaps && random.chance(0.15))
        options.window = Window::parse(random.chance(0.5) ? "itakura" : "itakura:3.7");
    options.normalised = is_sum && random.chance(0.15);
    options.independent = random.chance(0.1);
    return options;
}

}  // namespace sketchwarp::testing
