#include "sketchwarp/cascade.hpp"

#include <cmath>
#include <cstdint>

#include "core/fail.hpp"

namespace sketchwarp {
namespace {

bool lies_inside(const HaarRectangle& rectangle, bool tilted, Size window) {
    const std::int64_t x = rectangle.x;
    const std::int64_t y = rectangle.y;
    if (y < 0 || rectangle.width < 0 || rectangle.height < 0 || x + rectangle.width > window.width) return false;
    if (tilted) return x >= rectangle.height && y + rectangle.width + rectangle.height <= window.height;
    return x >= 0 && y + rectangle.height <= window.height;
}

void validate_feature(const HaarFeature& feature, Size window) {
    const std::size_t count = feature.rectangles.size();
    if (count < 1 || count > 3) fail("a feature has {} rectangles, not 1 to 3", count);
    for (const HaarRectangle& r : feature.rectangles) {
        if (!std::isfinite(r.weight)) fail("a rectangle's weight is not finite");
        if (!lies_inside(r, feature.tilted, window)) {
            fail("the {} rectangle {} {} {} {} lies outside the {} x {} window", feature.tilted ? "tilted" : "upright",
                 r.x, r.y, r.width, r.height, window.width, window.height);
        }
    }
}

void validate_tree(const Tree& tree, Size window) {
    if (tree.empty() || tree.size() > max_tree_nodes) fail("it has {} nodes, not 1 to {}", tree.size(), max_tree_nodes);
    for (std::size_t index = 0; index < tree.size(); ++index) {
        const TreeNode& node = tree[index];
        validate_feature(node.feature, window);
        for (const Branch& branch : {node.below, node.otherwise}) {
            if (!std::isfinite(node.threshold) || !std::isfinite(branch.vote))
                fail("a threshold or vote is not finite");
            if (branch.node != 0 && (branch.node <= index || branch.node >= tree.size())) {
                fail("node {} leads to node {}, which is not a later node of the tree", index, branch.node);
            }
        }
    }
}

}  // namespace

void validate(const Cascade& cascade) {
    for (const int side : {cascade.window.width, cascade.window.height}) {
        if (side < min_window_side || side > max_window_side) {
            fail("the window is {} x {}; its sides must be from {} to {}", cascade.window.width, cascade.window.height,
                 min_window_side, max_window_side);
        }
    }
    if (cascade.stages.empty()) fail("the cascade has no stages");
    for (std::size_t s = 0; s < cascade.stages.size(); ++s) {
        const Stage& stage = cascade.stages[s];
        if (stage.trees.empty()) fail("stage {} has no weak classifiers", s);
        if (!std::isfinite(stage.threshold)) fail("the threshold of stage {} is not finite", s);
        for (std::size_t t = 0; t < stage.trees.size(); ++t) {
            try {
                validate_tree(stage.trees[t], cascade.window);
            } catch (const Error& error) {
                fail("stage {}, tree {}: {}", s, t, error.what());
            }
        }
    }
}

}  // namespace sketchwarp
