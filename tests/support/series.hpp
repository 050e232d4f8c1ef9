// Awkward series for property tests, and an oracle that shares no code with the kernels.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/random.hpp"
#include "sketchwarp/dataset.hpp"
#include "sketchwarp/neighbour_queue.hpp"
#include "sketchwarp/options.hpp"

namespace sketchwarp::testing {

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

/// Any measure. Its parameters are the usual ones, or 0, or of about the size of these walks' costs.
inline ElasticMeasure random_measure(Random& random, const Walks& walks) {
    const auto names = ElasticMeasure::names();
    const ElasticMeasure usual = ElasticMeasure::parse(names[random.below(names.size())]);
    std::string text(usual.name());
    for (auto left = std::ranges::count(usual.text(), ':'); left > 0 && random.chance(0.8); --left) {
        const double size = std::array{0.0, walks.step, walks.step * walks.step}[random.below(3)];
        text += fmt::format(":{}", size * random.uniform(0.01, 3));
    }
    return ElasticMeasure::parse(text);
}

inline bool in_band(std::size_t i, std::size_t j, std::size_t m, std::size_t n, const Window& window) {
    const auto radius = static_cast<long>(window.radius(m, n));
    const long excess = static_cast<long>(n) - static_cast<long>(m);
    const long diagonal = static_cast<long>(j) - static_cast<long>(i);
    return -radius - std::max(0L, -excess) <= diagonal && diagonal <= radius + std::max(0L, excess);
}

inline double defined_divisor(Cost cost, std::size_t dimensions) {
    return cost == Cost::mean_abs ? static_cast<double>(dimensions) : 1;
}

/// What a step that is not diagonal pays.
inline double defined_penalty(const ElasticMeasure& measure) {
    if (measure.name() == "dtw") return 0;
    if (measure.name() == "adtw") return measure.parameter(0);
    throw std::logic_error("the tests need a plain recurrence for " + measure.text());
}

/// The definition, cell by cell, before mean-abs divides it.
inline double defined_sum(Series a, Series b, const Distance& distance) {
    const auto& [measure, cost, window] = distance;
    const double penalty = defined_penalty(measure) * defined_divisor(cost, a.dimensions);
    const std::size_t m = a.length();
    const std::size_t n = b.length();
    std::vector<std::vector<double>> least(m + 1, std::vector(n + 1, infinity));
    least[0][0] = 0;
    for (std::size_t i = 0; i < m; ++i) {
        for (std::size_t j = 0; j < n; ++j) {
            if (!in_band(i, j, m, n, window)) continue;
            double sum = 0;
            for (std::size_t d = 0; d < a.dimensions; ++d) {
                const double difference = a.point(i)[d] - b.point(j)[d];
                sum += cost == Cost::mean_abs ? std::abs(difference) : difference * difference;
            }
            if (cost == Cost::euclidean) sum = std::sqrt(sum);
            least[i + 1][j + 1] = sum + std::min({least[i][j], least[i][j + 1] + penalty, least[i + 1][j] + penalty});
        }
    }
    return least[m][n];
}

inline double defined_distance(Series a, Series b, const Distance& distance) {
    return defined_sum(a, b, distance) / defined_divisor(distance.cost, a.dimensions);
}

/// Whether a distance, or for the euclidean cost its square, is beyond a double.
inline bool overflows(double distance, Cost cost) {
    return std::isinf(cost == Cost::euclidean ? distance * distance : distance);
}

}  // namespace sketchwarp::testing
