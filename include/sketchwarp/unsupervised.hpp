// Measures that need no truth, and those of clusters. Each throws Error if its inputs differ in size.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "sketchwarp/dataset.hpp"
#include "sketchwarp/image.hpp"
#include "sketchwarp/value.hpp"

namespace sketchwarp {

/// A grey image, and an image of the same size in which each value is a region.
struct Segmentation {
    const Image& grey;
    const Image& regions;
};

/// The variance of the grey levels within a region, averaged over the pixels.
double region_variance(const Segmentation& segmentation);

/// |a - b| / (a + b) for the mean grey levels of neighbouring regions, averaged along their borders. Two black regions
/// have no contrast. Undefined for a single region.
Value region_contrast(const Segmentation& segmentation);

/// The mask of 0 and 1 of the pixels that more than half of the masks, at least one, give to the object.
Image majority_mask(std::span<const Image> masks);

/// One mask, and the majority of several.
struct MaskVote {
    const Image& mask;
    const Image& majority;
};

/// The share of the pixels that both give to the object or both to the background.
double majority_agreement(const MaskVote& vote);

/// Points, and the cluster of each.
struct Clustering {
    Series points;
    std::span<const std::size_t> clusters;
};

/// The mean silhouette, from -1 to 1 (best); a point alone in its cluster has 0. Undefined for one cluster. O(n²) time.
Value silhouette(const Clustering& clustering);

/// The same for items of any kind, given the cluster of each, and the distance between two by their positions.
Value silhouette_by_distances(std::span<const std::size_t> clusters,
                              const std::function<double(std::size_t, std::size_t)>& distance);

/// How well two groupings of the same items agree on which pairs belong together (Hubert and Arabie, 1985): 1 if they
/// are the same but for their numbers, and about 0 by chance. Undefined for no items.
Value adjusted_rand_index(std::span<const std::size_t> first, std::span<const std::size_t> second);

}  // namespace sketchwarp
