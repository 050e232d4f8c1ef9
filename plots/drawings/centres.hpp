// Pictures of centres, each drawn over the series that it stands for.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "plots/drawings/scene.hpp"

namespace sketchwarp::plots {

struct CentreGroup {
    /// Among the centres.
    std::size_t centre;
    /// Among the data.
    std::vector<std::size_t> members;
    std::string title;
};

/// One group at a large size, or the first 60 of several side by side, all to one scale. Each shows at most 40 of its
/// members, and of series that are not sketches the first 4 channels, one below the other, each with the range of its
/// values and its name. Channels without a name go by number.
Scene centres_scene(const Dataset& data, const Dataset& centres, std::span<const CentreGroup> groups,
                    std::span<const std::string> channel_names);

}  // namespace sketchwarp::plots
