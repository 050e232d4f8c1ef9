#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "sketchwarp/scores.hpp"

namespace sketchwarp {

/// A truth and results in common terms: the same positions for images and classes, and the same unit.
struct AlignedBoxes {
    /// Images are in the order that settles equal scores: by id, or else by name.
    std::size_t images = 0;
    /// The truth's come first, in their order.
    std::vector<std::string> classes;
    /// Each has its area, which is NaN only if its size in pixels is unknown.
    std::vector<LabelledBox> truths;
    std::vector<LabelledBox> results;
    bool in_pixels = true;
    std::vector<std::string> notes;
};

AlignedBoxes align(Annotations truth, Annotations results, const DetectionOptions& options);

}  // namespace sketchwarp
