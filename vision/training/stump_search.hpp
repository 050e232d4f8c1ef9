#pragma once

#include <span>
#include <vector>

#include "simd/aligned_buffer.hpp"
#include "sketchwarp/isa.hpp"
#include "sketchwarp/train.hpp"
#include "vision/training/feature_pool.hpp"
#include "vision/training/search_routines.hpp"

namespace sketchwarp::vision {

/// Grey patches of the window's size, none of them flat.
struct StageSamples {
    std::span<const Image> positives;
    std::span<const Image> negatives;
    std::span<const Image> held_out;
};

struct Split {
    std::size_t feature = 0;
    float threshold = 0;
    /// The weight of the samples below the threshold.
    Mass below{};
    double merit = -1;
};

/// Finds the best of all features and all thresholds, exactly, without sorting the samples for each feature.
///
/// A feature's values stay the same through a stage, so they are kept as coarse bins. In each round a histogram of the
/// weights bounds the feature's merit, and only the few features that might be the best are looked at value by value.
class StumpSearch {
public:
    StumpSearch(std::vector<GridFeature> features, Size window, const TrainOptions& options, Isa isa);

    const std::vector<GridFeature>& features() const { return features_; }

    /// Starts a stage. Samples are numbered through the positives, the negatives and the held-out positives.
    void load(const StageSamples& samples);

    /// Takes a weight for each positive and negative. Ties go to the earlier feature, and then the lower threshold.
    Split best_split(std::span<const std::int32_t> weights);

    /// For every sample, held out or not.
    std::vector<float> values(std::size_t feature) const;

    /// Leaves a feature out for the rest of the stage, unless it is the last.
    void retire(std::size_t feature);

private:
    struct Scratch {
        AlignedBuffer<float> values;
        AlignedBuffer<std::uint16_t> codes;
    };

    /// Neighbours in the pool are alike, and would crowd into few cells of their joint histogram.
    std::size_t pair_count() const { return (features_.size() + 1) / 2; }
    std::size_t member_of(std::size_t pair, int which) const {
        return (pair + which * pair_count()) % features_.size();
    }

    void tabulate(const StageSamples& samples);
    void encode(std::size_t pair, Scratch& scratch, std::uint16_t* codes);
    template <class Body>
    void for_each(std::size_t count, const Body& body);
    template <bool is_gentle>
    Split refine(std::size_t feature, std::span<const std::int32_t> weights, double floor, Scratch& scratch) const;
    float threshold_below(std::size_t feature, float value) const;

    std::vector<GridFeature> features_;
    Size window_;
    TrainOptions options_;
    const SearchRoutines& routines_;

    int positives_ = 0;
    /// Positives and negatives.
    int boosted_ = 0;
    std::vector<PlacedFeature> placed_;
    AlignedBuffer<std::uint32_t> integrals_;
    std::vector<float> gains_;
    std::vector<std::size_t> retired_;

    std::size_t cached_pairs_ = 0;
    AlignedBuffer<std::uint16_t> codes_;
    std::vector<std::uint8_t> zero_bins_;
    std::vector<Scratch> scratch_;
};

}  // namespace sketchwarp::vision
