#pragma once

#include <array>

#include "vision/form.hpp"
#include "vision/integral.hpp"

namespace sketchwarp::vision {

/// A feature as the corners of the integral that it reads, in the order that its form takes them.
struct CornerSum {
    Form form = Form::general;
    std::size_t count = 0;
    std::array<Corner, 12> corners{};
};

/// Gives a named form only if every step of the feature is exact in float, so that integers yield the same value.
CornerSum as_corner_sum(const HaarFeature& feature);

}  // namespace sketchwarp::vision
