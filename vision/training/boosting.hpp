#pragma once

#include "vision/training/stump_search.hpp"

namespace sketchwarp {

struct BoostedStage {
    Stage stage;
    StageRates rates;
};

/// Adds stumps by AdaBoost until the stage meets both rates, or has `max_stumps`. It always meets the detection rate.
/// No group of the samples may be empty.
BoostedStage boost_stage(StumpSearch& search, const StageSamples& samples, const TrainOptions& options,
                         const TrainingObserver& observer);

}  // namespace sketchwarp
