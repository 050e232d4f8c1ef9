#pragma once

#include <cstdint>

namespace sketchwarp::vision {

/// Folds a value into a running hash. Every bit of either affects every bit of the result.
inline std::uint64_t mixed(std::uint64_t hash, std::uint64_t value) {
    constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    hash = (hash + golden_ratio) ^ value;
    for (int round = 0; round < 3; ++round) hash = (hash ^ hash >> 32) * golden_ratio;
    return hash ^ hash >> 32;
}

}  // namespace sketchwarp::vision
