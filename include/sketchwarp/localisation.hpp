// How well a result locates one object, given as a centre, a box, a contour or a mask. The truth always comes first.
// Masks and contours are images of one channel in which 0 is the background.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "sketchwarp/confusion.hpp"
#include "sketchwarp/image.hpp"
#include "sketchwarp/value.hpp"

namespace sketchwarp {

struct Centre {
    double x = 0;
    double y = 0;
};

/// p is at least 1, and may be infinite. Throws UsageError otherwise.
double p_distance(Centre a, Centre b, double p);

/// The areas in both boxes, in the result alone and in the truth alone. Like every measure of boxes, it throws Error if
/// a number is not finite or a side is negative.
Outcomes overlap_of(const Box& truth, const Box& result);

/// Intersection over union; 0 if the union is empty.
double iou(const Box& truth, const Box& result);

/// The three ROBIN measures, each from 0 (best) to 1.
struct Robin {
    double position = 0;
    double completeness = 0;
    double correctness = 0;

    bool within(const Robin& limits) const {
        return position <= limits.position && completeness <= limits.completeness && correctness <= limits.correctness;
    }
};

inline constexpr Robin rough_robin_limits{0.15, 0.5, 0.15};
inline constexpr Robin precise_robin_limits{0.05, 0.2, 0.05};

/// Throws Error for a box with no area.
Robin robin(const Box& truth, const Box& result);

/// What the measures of two boxes share.
struct BoxPair {
    BoxPair(const Box& truth_box, const Box& result_box);

    Box truth;
    Box result;
    /// If both have an area.
    std::optional<Robin> errors;
};

Centre centre_of(const Box& box);
Box box_around(Centre centre, double width, double height);
/// The tight box of a mask or a contour, if it has a pixel.
std::optional<Box> box_of(const Image& mask);
/// The pixels whose centres lie in the box.
Image mask_of(const Box& box, int width, int height);
/// The pixels of the mask with a 4-neighbour outside the mask or the image.
Image contour_of(const Image& mask);
/// The contour and all that it encloses, holes too.
Image fill_contour(const Image& contour);

/// A mask of 0 and 1, in which the object is every pixel at or above the threshold. Without a threshold the image may
/// hold only 0 and one other value, or Error is thrown.
Image binary_mask(Image image, std::optional<int> threshold = {});

/// For each pixel, the exact Euclidean distance to the nearest pixel of the mask, or infinity if it has none. O(pixels)
/// time, by the lower envelope of parabolas.
std::vector<double> distance_transform(const Image& mask);

/// For each element of two sets, the distance to the nearest element of the other, or infinity if that is empty.
/// The distances below are 0 for two empty sets and infinite if only one is empty.
struct NearestDistances {
    std::vector<double> from_truth;
    std::vector<double> from_result;
};

/// From the result to the truth.
double mean_distance(const NearestDistances& sets);
double mean_squared_distance(const NearestDistances& sets);
/// The average symmetric surface distance: the mean over both sets.
double assd(const NearestDistances& sets);
double hausdorff(const NearestDistances& sets);
/// The larger of the two directed means.
double modified_hausdorff(const NearestDistances& sets);
/// The larger of the two directed 95th percentiles, interpolated linearly.
double hd95(const NearestDistances& sets);
/// Pratt's figure of merit, from 0 to 1 (best).
double pratt(const NearestDistances& sets, double alpha = 1.0 / 9);

/// What the measures of two masks share. Each value in a mask is a region, and all but 0 make up the object.
struct MaskPair {
    /// Throws Error unless both have one channel and the same size. O(pixels) time and memory.
    MaskPair(Image truth_mask, Image result_mask);

    Image truth;
    Image result;
    /// Pixels by true and given region; a region's position is its value.
    ConfusionMatrix regions;
    Outcomes object_pixels;
    Outcomes contour_pixels;
    std::vector<double> to_true_contour;
    std::vector<double> to_result_contour;
    NearestDistances contours;
};

/// Both are 1 for two empty shapes.
double jaccard(const Outcomes& areas);
double dice(const Outcomes& areas);

/// The p-mean difference between the distance maps of the two contours, each cut off at `cutoff`.
double baddeley(const MaskPair& masks, double p = 2, std::optional<double> cutoff = {});

/// O(pixels) time for each region that holds a mislabelled pixel.
double yasnoff(const MaskPair& masks);

/// Measures of two partitions, whatever their regions are called.
Value region_hamming(const ConfusionMatrix& regions);
Value global_consistency_error(const ConfusionMatrix& regions);
Value local_consistency_error(const ConfusionMatrix& regions);

}  // namespace sketchwarp
