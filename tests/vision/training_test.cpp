#include <numeric>
#include <set>

#include "core/pixels.hpp"
#include "sketchwarp/detect.hpp"
#include "sketchwarp/train.hpp"
#include "tests/support/catch.hpp"
#include "tests/vision/fixtures.hpp"
#include "vision/integral.hpp"
#include "vision/training/boosting.hpp"
#include "vision/training/mining.hpp"
#include "vision/training/samples.hpp"

using namespace sketchwarp;
using namespace sketchwarp::vision;
using testing::textured_image;

namespace {

constexpr Size window{7, 6};

/// Noise, with a dark bar of the given strength. Some have a plain top, on which many features are exactly 0.
std::vector<Image> patches(std::size_t count, int bar, Random& random) {
    std::vector<Image> made(count, Image::filled(window.width, window.height, 1, 200));
    for (Image& patch : made) {
        for (int y = random.chance(0.3) ? 2 : 0; y < window.height; ++y) {
            for (int x = 0; x < window.width; ++x) patch.row(y)[x] = 100 + random.below(150) - (y == 3 ? bar : 0);
        }
    }
    return made;
}

float normalised(const HaarFeature& feature, const Image& patch) {
    const IntegralImage integral(patch);
    return integral.value(feature, {0, 0}) * integral.gain({0, 0}, window);
}

double votes_for(const Stage& stage, const Image& patch) {
    const IntegralImage integral(patch);
    return integral.votes(stage, {0, 0}, integral.gain({0, 0}, window));
}

/// The weighted error of a threshold, from the definitions. The first half of the samples are positives.
double error_at(float threshold, const std::vector<float>& values, const std::vector<std::int32_t>& weights,
                Boosting boosting) {
    double mass[2][2] = {};
    for (std::size_t i = 0; i < values.size(); ++i) mass[values[i] < threshold][i < values.size() / 2] += weights[i];
    if (boosting == Boosting::discrete) return std::min(mass[0][0] + mass[1][1], mass[0][1] + mass[1][0]);
    double squared = 0;
    for (const auto& side : mass) {
        const double mean = (side[1] - side[0]) / std::max(side[1] + side[0], 1.0);
        squared += side[1] * (1 - mean) * (1 - mean) + side[0] * (1 + mean) * (1 + mean);
    }
    return squared;
}

struct Problem {
    Random random{7};
    std::vector<Image> positives = patches(200, 70, random);
    std::vector<Image> backgrounds{textured_image(150, 110, random), textured_image(90, 130, random)};
    TrainOptions options{.stages = 4, .detection_rate = 0.98, .negatives = 200, .threads = 1};

    TrainResult train(const Cascade& earlier = {}) const {
        return train_cascade(positives, backgrounds, options, {}, earlier);
    }
};

}  // namespace

TEST_CASE("the features of a window are as many as published") {
    Random random(1);
    CHECK(enumerate_features({24, 24}, SIZE_MAX, random).size() == 162'336);
    CHECK(enumerate_features({19, 19}, SIZE_MAX, random).size() == 63'960);
    CHECK(enumerate_features({24, 24}, 1000, random).size() == 1000);
}

TEST_CASE("the search finds the stump that trying every feature and threshold finds") {
    const Boosting boosting = GENERATE(Boosting::discrete, Boosting::gentle);
    Random random(2);
    std::vector<Image> samples = patches(45, 15, random);
    for (const Image& patch : patches(45, 0, random)) samples.push_back(patch);
    samples[50] = samples[3];
    const std::vector<GridFeature> features = enumerate_features(window, 201, random);
    std::vector<std::vector<float>> values(features.size());
    for (std::size_t f = 0; f < features.size(); ++f) {
        for (const Image& patch : samples) values[f].push_back(normalised(features[f].rectangles(), patch));
    }

    for (int round = 0; round < 6; ++round) {
        std::vector<std::int32_t> weights(samples.size());
        for (std::int32_t& weight : weights)
            weight = static_cast<std::int32_t>(5e6 * std::pow(random.uniform(), round));
        double least = INFINITY;
        for (const std::vector<float>& row : values) {
            for (const float threshold : row) least = std::min(least, error_at(threshold, row, weights, boosting));
        }
        for (const Isa isa : supported_isas()) {
            const TrainOptions options{.boosting = boosting, .threads = 2, .cache_bytes = random.below(30'000)};
            StumpSearch search(features, window, options, isa);
            search.load({std::span(samples).first(45), std::span(samples).last(45), {}});
            const Split split = search.best_split(weights);
            CHECK(search.values(split.feature) == values[split.feature]);
            CHECK(error_at(split.threshold, values[split.feature], weights, boosting) == Approx(least).epsilon(1e-7));
        }
    }
}

TEST_CASE("a stage follows discrete AdaBoost, and stops as soon as it meets its rates") {
    Random random(3);
    const std::vector<Image> positives = patches(120, 40, random);
    const std::vector<Image> negatives = patches(80, 0, random);
    const std::vector<Image> held_out = patches(50, 40, random);
    const TrainOptions options{.detection_rate = 0.96, .false_alarm_rate = 0.3};
    StumpSearch search(enumerate_features(window, SIZE_MAX, random), window, options, choose_isa({}));
    std::vector<double> history;
    const TrainingObserver observer{.on_round = [&](std::size_t, double rate) { history.push_back(rate); }};
    const BoostedStage boosted =
        boost_stage(search, {positives, negatives, held_out}, options, observer).value_or(BoostedStage());
    const Stage& stage = boosted.stage;

    const auto share_passing = [&](const std::vector<Image>& group) {
        const auto passes = [&](const Image& patch) { return votes_for(stage, patch) >= pass_mark(stage); };
        return static_cast<double>(std::ranges::count_if(group, passes)) / static_cast<double>(group.size());
    };
    CHECK(boosted.rates.detection == share_passing(held_out));
    CHECK(boosted.rates.detection >= 0.96);
    CHECK(boosted.rates.false_alarms == share_passing(negatives));
    CHECK(boosted.rates.false_alarms <= 0.3);
    REQUIRE(stage.trees.size() > 2);
    CHECK(*std::min_element(history.begin(), history.end() - 1) > 0.3);

    // The paper's own update: the weight of each sample that the stump gets right is multiplied by beta.
    std::vector<double> weights(120, 1.0 / 240);
    weights.resize(200, 1.0 / 160);
    for (const Tree& tree : stage.trees) {
        const auto is_right = [&](std::size_t i) {
            return (votes_for({{tree}}, i < 120 ? positives[i] : negatives[i - 120]) > 0) == (i < 120);
        };
        double error = 0;
        for (std::size_t i = 0; i < weights.size(); ++i) error += is_right(i) ? 0 : weights[i];
        error /= std::accumulate(weights.begin(), weights.end(), 0.0);
        const double beta = error / (1 - error);
        CHECK(2 * std::abs(tree[0].below.vote) == Approx(std::log(1 / beta)).epsilon(1e-4));
        for (std::size_t i = 0; i < weights.size(); ++i) weights[i] *= is_right(i) ? beta : 1;
    }
}

TEST_CASE("a held-out positive that no stage can keep is given up, and counted") {
    Random random(4);
    const std::vector<Image> positives = patches(100, 100, random);
    const std::vector<Image> negatives = patches(100, 0, random);
    std::vector<Image> held_out(positives.begin(), positives.begin() + 19);
    held_out.push_back(negatives[0]);
    const TrainOptions options{.false_alarm_rate = 0, .max_stumps = 60};
    StumpSearch search(enumerate_features(window, SIZE_MAX, random), window, options, choose_isa({}));
    const BoostedStage boosted =
        boost_stage(search, {positives, negatives, held_out}, options, {}).value_or(BoostedStage());
    CHECK((boosted.rates == StageRates{0.95, 0}));
    CHECK(boosted.stage.trees.size() < 30);
}

TEST_CASE("positives are trimmed and mirrored, and copies stay with their original") {
    Random random(5);
    std::vector<Image> positives(2, Image::filled(12, 12));
    for (Image& image : positives) std::ranges::generate(image.pixels, [&] { return random.below(256); });
    const TrainingSet set(positives, positives, {.window = {6, 6}, .mirror = true, .jitter = 2, .trim = 0.25});
    REQUIRE(set.positives().size() == 6);
    REQUIRE(set.held_out().size() == 6);
    CHECK(set.backgrounds().size() == 4);
    const auto centre = [&](std::size_t i) { return cropped(positives[i], {3, 3, 6, 6}).pixels; };
    CHECK(std::set{set.positives()[0].pixels, set.held_out()[0].pixels} == std::set{centre(0), centre(1)});
    CHECK(std::equal(set.positives()[0].row(0), set.positives()[0].row(1),
                     std::reverse_iterator(set.positives()[1].row(1))));
    CHECK(set.positives()[2].pixels != set.positives()[0].pixels);
}

TEST_CASE_METHOD(Problem, "mined negatives are windows that the cascade passes") {
    options.stages = 2;
    const Cascade cascade = train().cascade;
    const std::vector<const Image*> sources{backgrounds.data()};
    const MinedNegatives all = mine_negatives(cascade, sources, 1'000'000, 1, 2);
    REQUIRE(all.patches.size() > 20);
    CHECK(all.patches.size() == Detector(cascade).count(backgrounds[0]).reached.back());
    CHECK(mine_negatives(cascade, sources, 20, 1, 2).patches.size() == 20);
    for (const Stage& stage : cascade.stages) {
        CHECK(std::ranges::all_of(all.patches,
                                  [&](const Image& patch) { return votes_for(stage, patch) >= pass_mark(stage); }));
    }
}

TEST_CASE_METHOD(Problem, "threads, memory and interruptions do not change the cascade, but the seed does") {
    options.mirror = true;
    options.jitter = 1;
    options.boosting = GENERATE(Boosting::discrete, Boosting::gentle);
    const Cascade whole = train().cascade;
    REQUIRE(whole.stages.size() == 4);

    options.threads = 3;
    options.cache_bytes = 100'000;
    options.stages = 2;
    const Cascade half = train().cascade;
    options.stages = 4;
    CHECK((train(half).cascade == whole));

    ++backgrounds[1].pixels.back();
    CHECK_THROWS_AS(train(half), OtherRunError);
    --backgrounds[1].pixels.back();
    options.seed = 2;
    CHECK_THROWS_AS(train(half), OtherRunError);
    CHECK((train().cascade.stages != whole.stages));
}

TEST_CASE_METHOD(Problem, "training goes on with the positives that survive, until the backgrounds run out") {
    options.stages = 100;
    options.detection_rate = 0.9;
    std::vector<std::size_t> survivors;
    const TrainingObserver observer{
        .on_stage = [&](const Cascade&, const StageReport& report) { survivors.push_back(report.positives); }};
    const TrainResult result = train_cascade(positives, backgrounds, options, observer);
    CHECK_THAT(result.stopped_because, ContainsSubstring("the backgrounds ran out"));
    REQUIRE(survivors.size() == result.cascade.stages.size());
    CHECK(survivors.front() == 160);
    CHECK(survivors.back() < 160);
}

TEST_CASE_METHOD(Problem, "training that cannot start says why") {
    SECTION("flat backgrounds") {
        backgrounds = {Image::filled(50, 50)};
        CHECK_THROWS_WITH(train(), ContainsSubstring("the backgrounds hold no window of 7 x 6"));
    }
    SECTION("flat positives") {
        positives.assign(10, Image::filled(7, 6));
        CHECK_THROWS_WITH(train(), ContainsSubstring("0 of 10"));
    }
    SECTION("backgrounds that are the positives") {
        backgrounds = positives;
        options.max_stumps = 5;
        CHECK_THROWS_WITH(train(), ContainsSubstring("at the limit of 5 stumps"));
    }
    SECTION("a rate that cannot be met") {
        options.detection_rate = 1.5;
        CHECK_THROWS_AS(train(), UsageError);
    }
}
