#pragma once

#include <cstdint>

#include "sketchwarp/read.hpp"

namespace sketchwarp::harness {

/// Pools both splits and divides them anew, so that each keeps its count of every class. The result depends only on the
/// labels and the seed, on any machine.
DatasetPair draw_split(const DatasetPair& given, std::uint64_t seed);

}  // namespace sketchwarp::harness
