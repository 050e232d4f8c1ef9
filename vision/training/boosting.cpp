#include "vision/training/boosting.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "vision/integral.hpp"

namespace sketchwarp::vision {
namespace {

/// Keeps the vote of a stump that makes no mistake finite.
constexpr double least_error = 1e-4;

/// A stage that cannot reach this share of the detection rate is not worth having.
constexpr double least_detection_share = 0.9;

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

double share_reaching(std::span<const double> votes, double mark) {
    const auto count = std::ranges::count_if(votes, [&](double sum) { return sum >= mark; });
    return static_cast<double>(count) / static_cast<double>(votes.size());
}

/// The sum of votes of each sample, under the stumps so far.
class Tally {
public:
    explicit Tally(const StageSamples& samples)
        : votes_(samples.positives.size() + samples.negatives.size() + samples.held_out.size()),
          positives_(std::span(votes_).first(samples.positives.size())),
          negatives_(std::span(votes_).subspan(positives_.size(), samples.negatives.size())),
          held_out_(std::span(votes_).last(samples.held_out.size())) {}

    /// One round of AdaBoost.
    void add_stump(StumpSearch& search, Boosting boosting) {
        const std::vector<std::int32_t> weights = weigh(positives_, negatives_);
        const Split split = search.best_split(weights);
        const auto first_negative = weights.begin() + std::ssize(positives_);
        const Mass above{std::reduce(weights.begin(), first_negative) - split.below.positive,
                         std::reduce(first_negative, weights.end()) - split.below.negative};
        const TreeNode stump =
            make_stump(search.features()[split.feature], split.threshold, split.below, above, boosting);
        // A stump that makes no mistake leaves the weights as they were, and would win every round.
        if (error_of(split.below, above) == 0) search.retire(split.feature);

        const std::vector<float> values = search.values(split.feature);
        for (std::size_t i = 0; i < votes_.size(); ++i)
            votes_[i] += (values[i] < stump.threshold ? stump.below : stump.otherwise).vote;
        trees_.push_back({stump});
    }

    /// The stage so far, with a threshold that passes this share of the positives, held out and not.
    /// AdaBoost's own threshold is 0, and is only ever lowered.
    BoostedStage stage_detecting(double share) const {
        const double cut = std::min(reached_by(held_out_, share), reached_by(positives_, share));
        Stage stage{trees_, static_cast<float>(std::min(cut, 0.0))};
        while (pass_mark(stage) > cut) stage.threshold = std::nextafter(stage.threshold, -INFINITY);
        const StageRates rates{share_reaching(held_out_, pass_mark(stage)),
                               share_reaching(negatives_, pass_mark(stage))};
        return {std::move(stage), rates};
    }

    /// The greatest detection rate that passes fewer than this share of the negatives.
    double detection_at(double false_alarms) const {
        const double mark = std::nextafter(reached_by(negatives_, false_alarms), INFINITY);
        return std::min(share_reaching(held_out_, mark), share_reaching(positives_, mark));
    }

private:
    std::vector<Tree> trees_;
    std::vector<double> votes_;
    std::span<double> positives_;
    std::span<double> negatives_;
    std::span<double> held_out_;
};

}  // namespace

std::optional<BoostedStage> boost_stage(StumpSearch& search, const StageSamples& samples, const TrainOptions& options,
                                        const TrainingObserver& observer) {
    search.load(samples);
    Tally tally(samples);
    std::optional<BoostedStage> closest;
    double closest_detection = least_detection_share * options.detection_rate;
    for (std::size_t stumps = 1; stumps <= options.max_stumps; ++stumps) {
        tally.add_stump(search, options.boosting);
        BoostedStage boosted = tally.stage_detecting(options.detection_rate);
        if (observer.on_round) observer.on_round(stumps, boosted.rates.false_alarms);
        if (boosted.rates.false_alarms <= options.false_alarm_rate) return boosted;

        const double detection = tally.detection_at(options.false_alarm_rate);
        if (detection <= closest_detection) continue;
        boosted = tally.stage_detecting(detection);
        if (boosted.rates.false_alarms > options.false_alarm_rate) continue;
        closest = std::move(boosted);
        closest_detection = detection;
    }
    return closest;
}

}  // namespace sketchwarp::vision
