// What a plug-in says of itself, in the words of its `sketchwarp_traits`.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sketchwarp/options.hpp"

namespace sketchwarp::harness {

struct PluginTraits {
    /// If it names them, it computes no others. To name a measure and no steps is to name the usual ones, and such a
    /// plug-in is normalised only if it says so.
    std::optional<ElasticMeasure> measure{};
    std::optional<Cost> cost{};
    std::optional<Steps> steps{};
    bool normalised = false;
    bool approximate = false;
    /// Whether several threads may call it at once.
    bool reentrant = false;
    bool no_window = false;
    bool equal_lengths = false;
    bool one_dimension = false;
    /// Whether it takes only points of two whole numbers.
    bool sketches = false;

    /// Throws UsageError for an unknown word.
    static PluginTraits parse(std::string_view words);

    /// Makes its measure, cost, steps and normalising those of the options.
    void set_defaults(Options& options) const;

    /// Why it cannot serve, such as "it takes no window". Empty if it can.
    std::string refusal(const Distance& distance) const;
    /// The same for a series that is to be compared with one of this length.
    std::string refusal(Series series, std::size_t other_length) const;
};

}  // namespace sketchwarp::harness
