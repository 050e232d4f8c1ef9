#include "vision/grouping.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>

namespace sketchwarp::vision {
namespace {

/// How far edges may differ, as a share of a box's size.
constexpr double tolerance = 0.2;

double reach_of(double width, double height) { return tolerance * (width + height) * 0.5; }
double reach_of(const Box& box) { return reach_of(box.width, box.height); }

bool are_similar(const Box& a, const Box& b) {
    const double reach = reach_of(std::min(a.width, b.width), std::min(a.height, b.height));
    return std::abs(a.x - b.x) <= reach && std::abs(a.y - b.y) <= reach &&
           std::abs(a.x + a.width - b.x - b.width) <= reach && std::abs(a.y + a.height - b.y - b.height) <= reach;
}

class DisjointSets {
public:
    explicit DisjointSets(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

    std::size_t root(std::size_t item) {
        while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
        return item;
    }

    void join(std::size_t a, std::size_t b) { parents_[root(b)] = root(a); }

private:
    std::vector<std::size_t> parents_;
};

/// Boxes of one size lie in horizontal strips as high as their reach, and in each strip from left to right.
int strip_of(double y, const Box& size) { return static_cast<int>(y / reach_of(size)); }
std::pair<int, double> place_of(const Detection& window) { return {strip_of(window.box.y, window.box), window.box.x}; }
std::pair<double, double> size_of(const Detection& window) { return {window.box.width, window.box.height}; }

/// Calls `visit` for the windows similar to `box`, among those of one size in order of place.
template <class Visit>
void visit_similar(const Box& box, std::span<const Detection> windows, const Visit& visit) {
    const double reach = reach_of(box);
    const Box& size = windows.front().box;
    for (int strip = strip_of(box.y - reach, size); strip <= strip_of(box.y + reach, size); ++strip) {
        auto other = std::ranges::lower_bound(windows, std::pair(strip, box.x - reach), {}, place_of);
        for (; other != windows.end() && place_of(*other) <= std::pair(strip, box.x + reach); ++other) {
            if (are_similar(box, other->box)) visit(*other);
        }
    }
}

/// Joins each window to the similar ones that are no smaller. It sorts them fully, so that sums do not depend on
/// threads.
DisjointSets link_similar(std::vector<Detection>& windows) {
    std::ranges::sort(windows, {}, [](const Detection& window) {
        return std::tuple(size_of(window), place_of(window), window.box.y, window.score);
    });
    std::vector<std::span<const Detection>> sizes;
    for (auto first = windows.begin(); first != windows.end(); first += std::ssize(sizes.back())) {
        sizes.emplace_back(first, std::ranges::upper_bound(windows, size_of(*first), {}, size_of));
    }

    DisjointSets sets(windows.size());
    for (auto own = sizes.begin(); own != sizes.end(); ++own) {
        const double widest = own->front().box.width + 2 * reach_of(own->front().box) + 1;
        for (auto other = own; other != sizes.end() && other->front().box.width <= widest; ++other) {
            for (const Detection& window : *own) {
                visit_similar(window.box, *other, [&](const Detection& similar) {
                    sets.join(&window - windows.data(), &similar - windows.data());
                });
            }
        }
    }
    return sets;
}

std::vector<Detection> merge_groups(std::vector<Detection> windows, std::size_t min_neighbours) {
    DisjointSets sets = link_similar(windows);
    for (std::size_t i = 0; i < windows.size(); ++i) {
        if (sets.root(i) == i) continue;
        Detection& group = windows[sets.root(i)];
        const Box& box = windows[i].box;
        group.box = {group.box.x + box.x, group.box.y + box.y, group.box.width + box.width,
                     group.box.height + box.height};
        group.score += windows[i].score;
        ++group.neighbours;
    }
    std::erase_if(windows, [&](const Detection& group) { return group.neighbours <= min_neighbours; });
    for (Detection& group : windows) {
        const float share = 1.0F / static_cast<float>(group.neighbours);
        for (double* sum : {&group.box.x, &group.box.y, &group.box.width, &group.box.height}) {
            *sum = std::rint(static_cast<float>(*sum) * share);
        }
    }
    return windows;
}

std::vector<Detection> drop_enclosed(std::vector<Detection> groups) {
    const auto left_of = [](const Detection& group) { return group.box.x; };
    std::ranges::sort(groups, {}, left_of);
    std::vector<bool> dropped(groups.size());
    for (const Detection& outer : groups) {
        const double dx = std::rint(outer.box.width * tolerance);
        const double dy = std::rint(outer.box.height * tolerance);
        const double right = outer.box.x + outer.box.width + dx;
        const double bottom = outer.box.y + outer.box.height + dy;
        auto inner = std::ranges::lower_bound(groups, outer.box.x - dx, {}, left_of);
        for (; inner != groups.end() && inner->box.x <= right; ++inner) {
            const Box& box = inner->box;
            const bool is_enclosed =
                box.y >= outer.box.y - dy && box.x + box.width <= right && box.y + box.height <= bottom;
            const bool is_weaker =
                inner->neighbours < 3 || outer.neighbours > std::max<std::size_t>(3, inner->neighbours);
            if (is_enclosed && is_weaker && &*inner != &outer) dropped[inner - groups.begin()] = true;
        }
    }
    std::vector<Detection> kept;
    for (std::size_t i = 0; i < groups.size(); ++i) {
        if (!dropped[i]) kept.push_back(groups[i]);
    }
    return kept;
}

}  // namespace

std::vector<Detection> group_detections(std::vector<Detection> windows, std::size_t min_neighbours) {
    if (min_neighbours == 0) return windows;
    return drop_enclosed(merge_groups(std::move(windows), min_neighbours));
}

}  // namespace sketchwarp::vision
