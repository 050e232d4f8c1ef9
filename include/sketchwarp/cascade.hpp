// The model of Viola and Jones (2001): a chain of boosted stages over Haar features, as plain data.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace sketchwarp {

/// A width and a height in pixels.
struct Size {
    int width = 0;
    int height = 0;

    bool operator==(const Size&) const = default;
};

/// A rectangle of the window. A tilted one has its top corner at (x, y); its width runs down to the right, and its
/// height down to the left.
struct HaarRectangle {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
    float weight = 0;

    bool operator==(const HaarRectangle&) const = default;
};

/// A weighted sum of the pixels in one to three rectangles. They may overlap, so a four-rectangle checker takes three.
struct HaarFeature {
    std::vector<HaarRectangle> rectangles;
    bool tilted = false;

    bool operator==(const HaarFeature&) const = default;
};

/// Leads to a later node of the tree or, if `node` is 0, ends it with a vote.
struct Branch {
    std::size_t node = 0;
    float vote = 0;

    bool operator==(const Branch&) const = default;
};

/// Compares a feature, divided by the window's area and standard deviation, with a threshold.
struct TreeNode {
    HaarFeature feature;
    float threshold = 0;
    Branch below;
    Branch otherwise;

    bool operator==(const TreeNode&) const = default;
};

/// A weak classifier, root first. A stump has one node.
using Tree = std::vector<TreeNode>;

/// Passes a window if the votes of its trees add up to the threshold, less 1e-5.
struct Stage {
    std::vector<Tree> trees;
    float threshold = 0;

    bool operator==(const Stage&) const = default;
};

/// What training measured of one stage.
struct StageRates {
    /// The share of the surviving held-out positives that it passes.
    double detection = 0;
    /// The share of its training negatives that it passes.
    double false_alarms = 0;

    bool operator==(const StageRates&) const = default;
};

/// What lets `train_cascade` go on from a saved cascade. Empty in a cascade from elsewhere.
struct TrainingRecord {
    /// Stands for the samples and options of the run.
    std::string fingerprint;
    std::vector<StageRates> stages;

    bool operator==(const TrainingRecord&) const = default;
};

struct Cascade {
    Size window;
    std::vector<Stage> stages;
    TrainingRecord training{};

    bool operator==(const Cascade&) const = default;
};

/// The contrast of a window is measured inside a border of one pixel, and must fit 32 bits.
inline constexpr int min_window_side = 4;
inline constexpr int max_window_side = 256;
inline constexpr std::size_t max_tree_nodes = 255;

/// Throws an Error that names the stage and tree, unless the cascade is within the limits above, has stages, trees and
/// nodes, has only finite numbers and forward branches, and keeps every rectangle inside the window.
void validate(const Cascade& cascade);

}  // namespace sketchwarp
