#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sketchwarp/detect.hpp"

namespace sketchwarp {

struct DetectedImage {
    std::string name;
    Size size;
    std::vector<Detection> detections;
};

/// A whole COCO data set of one category, with a score for each box. Ids count from 1.
std::string coco_json(std::span<const DetectedImage> images, std::string_view category);

}  // namespace sketchwarp
