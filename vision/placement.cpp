#include "vision/placement.hpp"

#include <algorithm>
#include <cmath>

#include "vision/features.hpp"

namespace sketchwarp::vision {
namespace {

bool has_tilted(const Cascade& cascade) {
    for (const Stage& stage : cascade.stages) {
        for (const Tree& tree : stage.trees) {
            if (std::ranges::any_of(tree, [](const TreeNode& node) { return node.feature.tilted; })) return true;
        }
    }
    return false;
}

TileLayout lay_out(const Cascade& cascade, int step) {
    const int entries = tile_columns + cascade.window.width / step;
    const int phase_length = (entries + max_lanes - 1) / max_lanes * max_lanes;
    const bool tilted = has_tilted(cascade);
    return {cascade.window.width,
            cascade.window.height,
            step,
            phase_length,
            tilted,
            phase_length * step * (tilted ? 2 : 1)};
}

PlacedNode place(const TreeNode& node, std::size_t tree_size, const Locate& locate) {
    const CornerSum sum = as_corner_sum(node.feature);
    PlacedNode placed{};
    for (std::size_t i = 0; i < sum.count; ++i) placed.corners[i] = locate(sum.corners[i], node.feature.tilted);
    std::ranges::transform(node.feature.rectangles, placed.weights, &HaarRectangle::weight);
    placed.threshold = node.threshold;
    placed.votes[0] = node.below.vote;
    placed.votes[1] = node.otherwise.vote;
    placed.children[0] = static_cast<std::uint8_t>(node.below.node);
    placed.children[1] = static_cast<std::uint8_t>(node.otherwise.node);
    placed.tree_size = static_cast<std::uint8_t>(tree_size);
    placed.form = sum.form;
    return placed;
}

/// Gives stumps their bonuses. Each is off by half a point at most, and the sum in doubles by far less than one.
PointScale award_points(std::vector<PlacedNode>& stumps, double pass_mark) {
    double range = 0x1p-100;
    for (const PlacedNode& stump : stumps) range += std::abs(double{stump.votes[0]}) + std::abs(double{stump.votes[1]});
    const double points_per_vote = 0x1p29 / range;

    PointScale scale{};
    double needed = pass_mark;
    for (PlacedNode& stump : stumps) {
        stump.bonus = static_cast<std::int32_t>(std::rint((double{stump.votes[0]} - stump.votes[1]) * points_per_vote));
        needed -= stump.votes[1];
        ++scale.stumps[static_cast<int>(stump.form)];
    }
    const double mark = std::clamp(needed * points_per_vote, -0x1p30, 0x1p30);
    const double doubt = 0.5 * static_cast<double>(stumps.size()) + 2;
    scale.surely_low = static_cast<std::int32_t>(mark - doubt);
    scale.surely_high = static_cast<std::int32_t>(mark + doubt);
    return scale;
}

/// `roots` follows the stumps to their new places.
void sort_by_form(std::vector<PlacedNode>& stumps, std::vector<std::uint32_t>& roots) {
    std::vector<PlacedNode> sorted;
    sorted.reserve(stumps.size());
    for (int form = 0; form < form_count; ++form) {
        for (std::size_t i = 0; i < stumps.size(); ++i) {
            if (stumps[i].form != static_cast<Form>(form)) continue;
            roots[i] = sorted.size();
            sorted.push_back(stumps[i]);
        }
    }
    stumps = std::move(sorted);
}

}  // namespace

PlacedCascade::PlacedCascade(const Cascade& cascade, const Locate& locate) {
    for (const Stage& stage : cascade.stages) {
        std::vector<PlacedNode>& nodes = nodes_.emplace_back();
        std::vector<std::uint32_t>& roots = roots_.emplace_back();
        for (const Tree& tree : stage.trees) {
            roots.push_back(nodes.size());
            for (const TreeNode& node : tree) nodes.push_back(place(node, tree.size(), locate));
        }
        PointScale points{};
        if (nodes.size() == roots.size()) {
            sort_by_form(nodes, roots);
            points = award_points(nodes, pass_mark(stage));
        }
        stages_.push_back({nodes.data(), nodes.size(), roots.data(), roots.size(), pass_mark(stage), points});
    }
    std::ranges::transform(corners_of(interior_of(cascade.window), false), interior_.begin(),
                           [&](Corner corner) { return locate(corner, false); });
}

TilePlan::TilePlan(const Cascade& cascade, int step)
    : layout(lay_out(cascade, step)), placed(cascade, [this, step](Corner corner, bool tilted) {
          const int phase = corner.x % step + (tilted ? step : 0);
          return corner.y * layout.row_length + phase * layout.phase_length + corner.x / step;
      }) {}

std::size_t packed_corners(const TileLayout& layout) {
    return (layout.window_width + 1) * (layout.window_height + 1) * (layout.has_tilted ? 2 : 1);
}

PlacedCascade place_for_packs(const Cascade& cascade) {
    return {cascade, [window = cascade.window](Corner corner, bool tilted) {
                const int row = corner.y + (tilted ? window.height + 1 : 0);
                return (row * (window.width + 1) + corner.x) * max_lanes;
            }};
}

}  // namespace sketchwarp::vision
