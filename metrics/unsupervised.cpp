#include "sketchwarp/unsupervised.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "metrics/checks.hpp"
#include "metrics/points.hpp"
#include "sketchwarp/combining.hpp"

namespace sketchwarp {
namespace {

using ByRegion = std::array<double, 256>;

ByRegion mean_levels(const Segmentation& segmentation) {
    require_same_size(segmentation.grey, segmentation.regions);
    ByRegion means{};
    ByRegion pixels{};
    for (std::size_t i = 0; i < segmentation.grey.pixels.size(); ++i) {
        means[segmentation.regions.pixels[i]] += segmentation.grey.pixels[i];
        ++pixels[segmentation.regions.pixels[i]];
    }
    for (std::size_t region = 0; region < means.size(); ++region) means[region] /= std::max(pixels[region], 1.0);
    return means;
}

/// The items of each group.
using ItemsByGroup = std::map<std::size_t, std::vector<std::size_t>>;

ItemsByGroup groups_of(std::span<const std::size_t> group_of_each) {
    ItemsByGroup groups;
    for (std::size_t item = 0; item < group_of_each.size(); ++item) groups[group_of_each[item]].push_back(item);
    return groups;
}

double pairs_among(double items) { return items * (items - 1) / 2; }

double pairs_within_groups(std::span<const std::size_t> group_of_each) {
    double pairs = 0;
    for (const auto& [group, items] : groups_of(group_of_each)) pairs += pairs_among(items.size());
    return pairs;
}

}  // namespace

double region_variance(const Segmentation& segmentation) {
    const ByRegion means = mean_levels(segmentation);
    double sum = 0;
    for (std::size_t i = 0; i < segmentation.grey.pixels.size(); ++i) {
        const double deviation = segmentation.grey.pixels[i] - means[segmentation.regions.pixels[i]];
        sum += deviation * deviation;
    }
    return sum / segmentation.grey.pixels.size();
}

Value region_contrast(const Segmentation& segmentation) {
    const ByRegion means = mean_levels(segmentation);
    double sum = 0;
    double border = 0;
    const auto compare = [&](std::uint8_t a, std::uint8_t b) {
        if (a == b) return;
        sum += ratio(std::abs(means[a] - means[b]), means[a] + means[b]).value_or(0);
        ++border;
    };
    const Image& regions = segmentation.regions;
    for (int y = 0; y < regions.height; ++y) {
        for (int x = 0; x < regions.width; ++x) {
            if (x > 0) compare(regions.row(y)[x], regions.row(y)[x - 1]);
            if (y > 0) compare(regions.row(y)[x], regions.row(y - 1)[x]);
        }
    }
    return ratio(sum, border);
}

Image majority_mask(std::span<const Image> masks) {
    if (masks.empty()) fail("a majority needs at least one mask");
    for (const Image& mask : masks) require_same_size(masks.front(), mask);
    Image majority = masks.front();
    for (std::size_t i = 0; i < majority.pixels.size(); ++i) {
        const auto votes = std::ranges::count_if(masks, [i](const Image& mask) { return mask.pixels[i] != 0; });
        majority.pixels[i] = fuse_decisions(votes, masks.size(), DecisionFusion::strict_majority) ? 1 : 0;
    }
    return majority;
}

double majority_agreement(const MaskVote& vote) {
    require_same_size(vote.mask, vote.majority);
    double agreed = 0;
    for (std::size_t i = 0; i < vote.mask.pixels.size(); ++i) {
        if ((vote.mask.pixels[i] == 0) == (vote.majority.pixels[i] == 0)) ++agreed;
    }
    return agreed / vote.mask.pixels.size();
}

Value silhouette(const Clustering& clustering) {
    const Series points = clustering.points;
    require_point_set(points);
    if (clustering.clusters.size() != points.length()) {
        fail("{} clusters for {} points", clustering.clusters.size(), points.length());
    }
    return silhouette_by_distances(
        clustering.clusters, [&](std::size_t i, std::size_t j) { return distance_between(points, i, points, j); });
}

Value silhouette_by_distances(std::span<const std::size_t> clusters,
                              const std::function<double(std::size_t, std::size_t)>& distance) {
    const ItemsByGroup members = groups_of(clusters);
    if (members.size() < 2) return std::nullopt;

    double sum = 0;
    for (std::size_t i = 0; i < clusters.size(); ++i) {
        Value own;
        double nearest_other = HUGE_VAL;
        for (const auto& [cluster, indices] : members) {
            double total = 0;
            for (const std::size_t j : indices) total += j == i ? 0 : distance(i, j);
            if (cluster == clusters[i]) {
                own = ratio(total, indices.size() - 1);
            } else {
                nearest_other = std::min(nearest_other, total / indices.size());
            }
        }
        if (own) sum += ratio(nearest_other - *own, std::max(nearest_other, *own)).value_or(0);
    }
    return sum / clusters.size();
}

Value adjusted_rand_index(std::span<const std::size_t> first, std::span<const std::size_t> second) {
    if (first.size() != second.size()) fail("groupings of {} and of {} items", first.size(), second.size());
    if (first.empty()) return std::nullopt;
    double in_both = 0;
    for (const auto& [group, items] : groups_of(first)) {
        std::vector<std::size_t> in_second;
        for (const std::size_t item : items) in_second.push_back(second[item]);
        in_both += pairs_within_groups(in_second);
    }
    const double in_first = pairs_within_groups(first);
    const double in_second = pairs_within_groups(second);
    if (in_first == in_both && in_second == in_both) return 1;
    const double by_chance = in_first * in_second / pairs_among(first.size());
    return (in_both - by_chance) / ((in_first + in_second) / 2 - by_chance);
}

}  // namespace sketchwarp
