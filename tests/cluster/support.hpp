#pragma once

#include <vector>

#include "tests/support/catch.hpp"
#include "tests/support/series.hpp"

namespace sketchwarp::testing {

inline constexpr Walks smooth_walks{"smooth", -3, 6, 0.4, false};
inline constexpr Walks tied_walks{"many ties", 0, 3, 1, true};

inline Dataset some_walks(Random& random, const Walks& walks, std::size_t count, std::size_t shortest,
                          std::size_t longest, std::size_t dimensions = 1) {
    Dataset data(dimensions);
    while (data.size() < count)
        data.add(walks.make(random, shortest + random.below(longest - shortest + 1), dimensions));
    return data;
}

inline Dataset series_of(const std::vector<std::vector<double>>& all) {
    Dataset data;
    for (const std::vector<double>& values : all) data.add(values);
    return data;
}

inline std::vector<double> values_of(const Dataset& data) { return {data.values().begin(), data.values().end()}; }

/// The options on every instruction set, with one thread and with three in turn.
inline std::vector<Options> on_every_machine(Options options) {
    std::vector<Options> all;
    for (const Isa isa : supported_isas()) {
        options.isa = isa;
        options.threads = all.size() % 2 == 0 ? 1 : 3;
        all.push_back(options);
    }
    return all;
}

}  // namespace sketchwarp::testing
