#pragma once

#include <cstddef>
#include <vector>

#include "sketchwarp/detect.hpp"

namespace sketchwarp::vision {

/// Merges the similar boxes of one scan as cv::groupRectangles does, in close to linear time: chains of similar boxes
/// form groups, a group of more than `min_neighbours` becomes its mean box with its summed score, and weak groups
/// inside others are dropped.
std::vector<Detection> group_detections(std::vector<Detection> windows, std::size_t min_neighbours);

}  // namespace sketchwarp::vision
