#include <algorithm>
#include <array>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "sketchwarp/train.hpp"
#include "vision/training/boosting.hpp"
#include "vision/training/hash.hpp"
#include "vision/training/mining.hpp"
#include "vision/training/samples.hpp"

namespace sketchwarp {

using namespace vision;

namespace {

constexpr std::size_t max_negatives = 1'000'000;
constexpr std::size_t max_jitter = 1000;

/// A later stage is not trained on less than one in so many of the negatives wanted: it would learn them by heart.
constexpr std::size_t shortfall = 20;

/// Each stage follows from the seed and the stages before it alone, which is what lets a run resume.
class Trainer {
public:
    Trainer(TrainingSet& set, const TrainOptions& options, const TrainingObserver& observer)
        : set_(set),
          options_(options),
          observer_(observer),
          wanted_(options.negatives > 0 ? options.negatives
                                        : std::clamp<std::size_t>(set.positives().size(), 1000, 10'000)),
          search_(choose_features(), set.window(), options, choose_isa({})),
          cascade_{set.window(), {}, {set.fingerprint(), {}}} {}

    TrainResult run(const Cascade& earlier) && {
        const TrainingPlan plan{set_.window(),          search_.features().size(), set_.positives().size(),
                                set_.held_out().size(), set_.too_flat(),           earlier.stages.size()};
        if (!earlier.stages.empty()) resume(earlier);
        if (observer_.on_start) observer_.on_start(plan);

        std::string obstacle;
        while (obstacle.empty() && cascade_.stages.size() < options_.stages) obstacle = add_stage();
        if (cascade_.stages.empty()) fail("{}", obstacle);
        return {std::move(cascade_), obstacle};
    }

private:
    std::vector<GridFeature> choose_features() const {
        Random random(options_.seed);
        return enumerate_features(set_.window(), options_.max_features, random);
    }

    void resume(const Cascade& earlier) {
        validate(earlier);
        const bool is_same_run = earlier.training.fingerprint == set_.fingerprint() &&
                                 earlier.window == set_.window() &&
                                 earlier.training.stages.size() == earlier.stages.size();
        if (is_same_run) {
            for (const Stage& stage : earlier.stages) set_.keep_survivors(stage);
        }
        if (!is_same_run || set_.positives().empty() || set_.held_out().empty()) {
            fail<OtherRunError>("the earlier cascade was not trained with these samples and options");
        }
        cascade_ = earlier;
    }

    /// Returns what stood in the way, if anything did.
    std::string add_stage() {
        const std::size_t index = cascade_.stages.size();
        const MinedNegatives mined =
            mine_negatives(cascade_, set_.backgrounds(), wanted_, mixed(options_.seed, index), options_.threads);
        const std::size_t found = mined.patches.size();
        if (index == 0 && found == 0) {
            return fmt::format(
                "the backgrounds hold no window of {} x {} with a standard deviation above 10 grey levels",
                set_.window().width, set_.window().height);
        }
        if (index > 0 && found * shortfall < wanted_) {
            return fmt::format("the backgrounds ran out: only {} of their windows still pass, and a stage wants {}",
                               found, wanted_);
        }

        const StageReport report{set_.positives().size(), found, mined.pass_rate};
        const auto boosted =
            boost_stage(search_, {set_.positives(), mined.patches, set_.held_out()}, options_, observer_);
        if (!boosted) {
            return fmt::format(
                "stage {} was still far from its rates at the limit of {} stumps; do the backgrounds hold the object?",
                index + 1, options_.max_stumps);
        }
        cascade_.stages.push_back(boosted->stage);
        cascade_.training.stages.push_back(boosted->rates);
        set_.keep_survivors(boosted->stage);
        if (observer_.on_stage) observer_.on_stage(cascade_, report);
        return {};
    }

    TrainingSet& set_;
    const TrainOptions& options_;
    const TrainingObserver& observer_;
    std::size_t wanted_;
    StumpSearch search_;
    Cascade cascade_;
};

}  // namespace

Boosting parse_boosting(std::string_view name) {
    constexpr std::array<std::string_view, 2> names{"discrete", "gentle"};
    return static_cast<Boosting>(find_name("kind of boosting", name, names));
}

void validate(const TrainOptions& options) {
    const auto require = [](bool holds, std::string_view rule) {
        if (!holds) fail<UsageError>("{}", rule);
    };
    const auto fits = [](int side) { return side >= min_window_side && side <= max_training_side; };
    require(options.window == Size{} || (fits(options.window.width) && fits(options.window.height)),
            fmt::format("the window's sides must be from {} to {}", min_window_side, max_training_side));
    require(options.stages > 0, "there must be at least 1 stage");
    require(options.detection_rate > 0 && options.detection_rate <= 1,
            "the detection rate must be above 0 and at most 1");
    require(options.false_alarm_rate >= 0 && options.false_alarm_rate < 1,
            "the false-alarm rate must be at least 0 and below 1");
    require(options.held_out > 0 && options.held_out < 1, "the held-out share must be above 0 and below 1");
    require(options.jitter <= max_jitter, fmt::format("a positive can have at most {} jittered copies", max_jitter));
    require(options.trim >= 0 && options.trim < 0.5, "the share to trim must be at least 0 and below 0.5");
    require(options.negatives <= max_negatives, fmt::format("a stage takes at most {} negatives", max_negatives));
    require(options.max_stumps > 0 && options.max_features > 0, "the limits on stumps and features must be at least 1");
    choose_threads(options.threads);
}

TrainResult train_cascade(std::span<const Image> positives, std::span<const Image> backgrounds,
                          const TrainOptions& options, const TrainingObserver& observer, const Cascade& earlier) {
    validate(options);
    TrainingSet set(positives, backgrounds, options);
    return Trainer(set, options, observer).run(earlier);
}

}  // namespace sketchwarp
