// Training a cascade, as Viola and Jones (2001) describe it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "sketchwarp/cascade.hpp"
#include "sketchwarp/error.hpp"
#include "sketchwarp/image.hpp"

namespace sketchwarp {

enum class Boosting {
    discrete,  ///< Each stump has the least weighted error, and votes +-alpha.
    gentle,    ///< Each stump has the least squared error, and votes the weighted mean of the labels on each side.
};

/// Reads "discrete" or "gentle". Throws UsageError.
Boosting parse_boosting(std::string_view name);

inline constexpr int max_training_side = 128;

struct TrainOptions {
    /// By default the positives' median size, shrunk to at most the area of 24 x 24.
    Size window{};
    std::size_t stages = 20;
    /// A stage grows until it passes this share of the surviving positives, held out and not...
    double detection_rate = 0.995;
    /// ... and at most this share of its negatives.
    double false_alarm_rate = 0.5;
    Boosting boosting = Boosting::discrete;
    /// The share of the positives that boosting never sees.
    double held_out = 0.2;
    /// For each stage. By default as many as there are positives to boost on, from 1,000 to 10,000.
    std::size_t negatives = 0;
    /// Whether the object's mirror image is an object too. It doubles the positives and the backgrounds.
    bool mirror = false;
    /// How many copies of each positive to add, each a little turned, shifted and zoomed.
    std::size_t jitter = 0;
    /// The share of a positive to cut from each of its sides, for positives that are framed loosely.
    double trim = 0;
    /// A stage that would need more gives up some detection instead; if it would give up a tenth, training stops.
    std::size_t max_stumps = 300;
    /// A window with more features offers a seeded choice of this many. At 24 x 24 there are 162,336.
    std::size_t max_features = 200'000;
    std::uint64_t seed = 1;

    // These do not affect the result.

    /// 0 means every core.
    std::size_t threads = 0;
    /// A byte for each feature and sample is kept through a stage. What does not fit is computed in every round.
    std::size_t cache_bytes = std::size_t{3} << 30;
};

/// Throws UsageError for options that make no sense.
void validate(const TrainOptions& options);

/// What a run starts from.
struct TrainingPlan {
    Size window;
    std::size_t features = 0;
    std::size_t positives = 0;
    std::size_t held_out = 0;
    /// Positives that are left out, since the detector never examines a standard deviation of 10 grey levels or less.
    std::size_t too_flat = 0;
    /// Stages that are already there.
    std::size_t resumed = 0;
};

struct StageReport {
    /// The samples that it was boosted on.
    std::size_t positives = 0;
    std::size_t negatives = 0;
    /// The share of the scanned background windows that passed the stages before it.
    double background_rate = 0;
};

/// Each may be empty, and is called on the caller's thread. If one throws, training stops with that exception.
struct TrainingObserver {
    std::function<void(const TrainingPlan&)> on_start{};
    /// With the stumps of the growing stage, and its false-alarm rate so far.
    std::function<void(std::size_t stumps, double false_alarms)> on_round{};
    /// With the cascade so far, which is the thing to save.
    std::function<void(const Cascade&, const StageReport&)> on_stage{};
};

/// A cascade that was to be resumed came from other samples or options.
class OtherRunError : public Error {
public:
    using Error::Error;
};

struct TrainResult {
    Cascade cascade;
    /// Why there are fewer stages than asked for; otherwise empty.
    std::string stopped_because;
};

/// Positives are images of the object alone, of any size; backgrounds are images without it. Both may be grey or RGB.
/// The same inputs give the same cascade at any thread count, and whether or not the run was resumed from `earlier`.
/// Throws Error if not even one stage can be trained, and OtherRunError if `earlier` has stages but came from other
/// inputs; only `stages`, `threads` and `cache_bytes` may differ.
TrainResult train_cascade(std::span<const Image> positives, std::span<const Image> backgrounds,
                          const TrainOptions& options = {}, const TrainingObserver& observer = {},
                          const Cascade& earlier = {});

}  // namespace sketchwarp
