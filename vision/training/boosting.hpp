#pragma once

#include <optional>

#include "vision/training/stump_search.hpp"

namespace sketchwarp::vision {

struct BoostedStage {
    Stage stage;
    StageRates rates;
};

/// Adds stumps by AdaBoost until the stage meets both rates. No group of the samples may be empty.
///
/// One held-out positive that looks like background can put that out of reach. So after `max_stumps` rounds it returns
/// the shortest of the stages that met the false-alarm rate with the best detection, or nothing if that was poor.
std::optional<BoostedStage> boost_stage(StumpSearch& search, const StageSamples& samples, const TrainOptions& options,
                                        const TrainingObserver& observer);

}  // namespace sketchwarp::vision
