#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sketchwarp/cascade.hpp"
#include "sketchwarp/image.hpp"

namespace sketchwarp::vision {

struct MinedNegatives {
    std::vector<Image> patches;
    /// The share of the scanned windows that the cascade passed.
    double pass_rate = 0;
};

/// A seeded sample of the windows of grey backgrounds that the cascade wrongly passes; fewer than `wanted` only if
/// there are no more. A cascade without stages passes every window that is not flat. Threads do not change the sample.
MinedNegatives mine_negatives(const Cascade& cascade, std::span<const Image* const> backgrounds, std::size_t wanted,
                              std::uint64_t seed, std::size_t threads);

}  // namespace sketchwarp::vision
