#pragma once

#include <cstddef>
#include <cstdint>

#include "sketchwarp/dataset.hpp"

namespace sketchwarp {

inline constexpr std::size_t max_generated_sketches = 10'000'000;

/// Synthetic sketches of the ten `course_classes`, labelled "0" to "9" in turn, with whole coordinates from 0 to 255.
/// They vary in shape, stroke order and direction, and some are unfinished. A seed always gives the same sketches,
/// and a smaller count gives the first of them, so references and queries need different seeds.
/// Throws UsageError above `max_generated_sketches`.
Dataset generate_sketches(std::size_t count, std::uint64_t seed);

}  // namespace sketchwarp
