// The picture of a search for a pattern: where in the recordings it was found, and what was found there.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "plots/drawings/overview.hpp"
#include "plots/drawings/scene.hpp"
#include "sketchwarp/subsequences/find.hpp"
#include "sketchwarp/subsequences/recordings.hpp"

namespace sketchwarp::plots {

struct PatternMatches {
    /// What the caption calls the pattern.
    std::size_t number = 0;
    Series pattern;
    /// With the matches' points, and the pattern's position in it.
    const FindResult& result;
    std::size_t position = 0;
    bool znorm = true;
    /// None if they have no names.
    std::span<const Channel> channels{};
    /// The file or folder that was searched.
    std::string source{};
};

/// Up to 12 recordings, each on a scale of its own with its matches marked, above each of the nearest 100 matches over
/// the pattern, as they were compared.
Scene matches_scene(const Overviews& overviews, std::span<const Recording> recordings, const PatternMatches& found);

}  // namespace sketchwarp::plots
