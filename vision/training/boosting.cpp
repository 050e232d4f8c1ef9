#include "vision/training/boosting.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "vision/integral.hpp"

namespace sketchwarp {
namespace {

/// Keeps the vote of a stump that makes no mistake finite.
constexpr double least_error = 1e-4;

/// AdaBoost's weights in closed form: each class starts with half, and a sample's falls as exp(-margin).
std::vector<std::int32_t> weigh(std::span<const double> positives, std::span<const double> negatives) {
    std::vector<double> weights;
    for (const double votes : positives) weights.push_back(-votes - std::log(positives.size()));
    for (const double votes : negatives) weights.push_back(votes - std::log(negatives.size()));
    const double greatest = std::ranges::max(weights);
    for (double& weight : weights) weight = std::exp(weight - greatest);

    const double scale = total_weight / std::accumulate(weights.begin(), weights.end(), 0.0);
    std::vector<std::int32_t> whole(weights.size());
    std::ranges::transform(weights, whole.begin(), [&](double weight) { return std::lround(weight * scale); });
    return whole;
}

/// The weighted error of the better way to label the two sides.
double error_of(Mass below, Mass above) {
    const double wrong = std::min(below.positive + above.negative, below.negative + above.positive);
    return wrong / (below.positive + below.negative + above.positive + above.negative);
}

TreeNode make_stump(const GridFeature& feature, float threshold, Mass below, Mass above, Boosting boosting) {
    const auto stump = [&](double lower_vote, double upper_vote) -> TreeNode {
        return {
            feature.rectangles(), threshold, {0, static_cast<float>(lower_vote)}, {0, static_cast<float>(upper_vote)}};
    };
    if (boosting == Boosting::gentle) {
        const auto mean_label = [](Mass side) {
            return (side.positive - side.negative) / (side.positive + side.negative + 1.0);
        };
        return stump(mean_label(below), mean_label(above));
    }
    const double error = std::max(error_of(below, above), least_error);
    const double alpha = std::log((1 - error) / error) / 2;
    return below.positive + above.negative > below.negative + above.positive ? stump(alpha, -alpha)
                                                                             : stump(-alpha, alpha);
}

/// The greatest sum of votes that at least this share reaches.
double reached_by(std::span<const double> votes, double share) {
    std::vector<double> sorted(votes.begin(), votes.end());
    const auto needed = static_cast<std::size_t>(std::ceil(share * static_cast<double>(sorted.size()) - 1e-9));
    const auto cut = sorted.end() - static_cast<std::ptrdiff_t>(std::max<std::size_t>(needed, 1));
    std::ranges::nth_element(sorted, cut);
    return *cut;
}

/// AdaBoost's own threshold is 0, and is only ever lowered.
void set_threshold(Stage& stage, double cut) {
    stage.threshold = static_cast<float>(std::min(cut, 0.0));
    while (pass_mark(stage) > cut) stage.threshold = std::nextafter(stage.threshold, -INFINITY);
}

double share_passing(const Stage& stage, std::span<const double> votes) {
    const auto passing = std::ranges::count_if(votes, [&](double sum) { return sum >= pass_mark(stage); });
    return static_cast<double>(passing) / static_cast<double>(votes.size());
}

}  // namespace

BoostedStage boost_stage(StumpSearch& search, const StageSamples& samples, const TrainOptions& options,
                         const TrainingObserver& observer) {
    search.load(samples);
    std::vector<double> votes(samples.positives.size() + samples.negatives.size() + samples.held_out.size());
    const auto positives = std::span(votes).first(samples.positives.size());
    const auto negatives = std::span(votes).subspan(positives.size(), samples.negatives.size());
    const auto held_out = std::span(votes).last(samples.held_out.size());

    Stage stage;
    StageRates rates{1, 1};
    while (rates.false_alarms > options.false_alarm_rate && stage.trees.size() < options.max_stumps) {
        const std::vector<std::int32_t> weights = weigh(positives, negatives);
        const Split split = search.best_split(weights);
        const auto first_negative = weights.begin() + std::ssize(positives);
        const Mass above{std::reduce(weights.begin(), first_negative) - split.below.positive,
                         std::reduce(first_negative, weights.end()) - split.below.negative};
        const TreeNode stump =
            make_stump(search.features()[split.feature], split.threshold, split.below, above, options.boosting);
        // A stump that makes no mistake leaves the weights as they were, and would win every round.
        if (error_of(split.below, above) == 0) search.retire(split.feature);

        const std::vector<float> values = search.values(split.feature);
        for (std::size_t i = 0; i < votes.size(); ++i)
            votes[i] += (values[i] < stump.threshold ? stump.below : stump.otherwise).vote;
        stage.trees.push_back({stump});
        set_threshold(stage, std::min(reached_by(held_out, options.detection_rate),
                                      reached_by(positives, options.detection_rate)));
        rates = {share_passing(stage, held_out), share_passing(stage, negatives)};
        if (observer.on_round) observer.on_round(stage.trees.size(), rates.false_alarms);
    }
    return {stage, rates};
}

}  // namespace sketchwarp
