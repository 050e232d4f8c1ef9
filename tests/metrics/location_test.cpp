// Boxes, contours, masks, and several objects at once.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/random.hpp"
#include "sketchwarp/error.hpp"
#include "sketchwarp/measures.hpp"
#include "sketchwarp/scores.hpp"
#include "tests/metrics/support.hpp"

using namespace sketchwarp;
using testing::near;
using testing::value_of;

namespace {

Image random_mask(Random& random, int width, int height, double density) {
    Image mask = Image::filled(width, height);
    for (std::uint8_t& pixel : mask.pixels) pixel = random.chance(density) ? 1 : 0;
    return mask;
}

std::vector<LabelledBox> random_boxes(Random& random, std::size_t count) {
    std::vector<LabelledBox> boxes(count);
    for (LabelledBox& entry : boxes) {
        entry.box = {random.uniform(0, 10), random.uniform(0, 10), random.uniform(5, 15), random.uniform(5, 15)};
    }
    return boxes;
}

double best_total_overlap(const std::vector<Match>& pairs, std::uint32_t result, std::uint32_t results,
                          unsigned taken) {
    if (result == results) return 0;
    double best = best_total_overlap(pairs, result + 1, results, taken);
    for (const Match& pair : pairs) {
        if (pair.result != result || (taken >> pair.truth & 1) != 0) continue;
        best = std::max(best, pair.overlap + best_total_overlap(pairs, result + 1, results, taken | 1U << pair.truth));
    }
    return best;
}

}  // namespace

TEST_CASE("boxes and centres have their worked values") {
    const Robin errors = robin({0, 0, 10, 20}, {2, 5, 10, 10});
    CHECK(errors.position == near(0.125666));
    CHECK(errors.completeness == 0.5);
    CHECK(errors.correctness == near(0.5));
    CHECK_FALSE(errors.within(rough_robin_limits));
    CHECK(p_distance({0, 0}, {3, -4}, 1) == 7);
    CHECK(p_distance({0, 0}, {3, -4}, 2) == 5);
    CHECK(p_distance({0, 0}, {3, -4}, 3) == near(std::cbrt(91)));
    CHECK(p_distance({0, 0}, {3, -4}, HUGE_VAL) == 4);
    CHECK(iou({0, 0, 2, 2}, {1, 0, 2, 2}) == near(1.0 / 3));
    CHECK(iou({0.1, 0.7, 0.2, 0.1}, {0.1, 0.7, 0.2, 0.1}) == 1);
    CHECK(iou({1, 1, 0, 0}, {1, 1, 0, 0}) == 0);
}

TEST_CASE("two negative overlaps make no area") {
    CHECK(iou({0, 0, 2, 2}, {4, 4, 2, 2}) == 0);
    CHECK(overlapping_pairs(std::vector<LabelledBox>{{{0, 0, 2, 2}}}, std::vector<LabelledBox>{{{4, 4, 2, 2}}}, 0.01)
              .empty());
}

TEST_CASE("bad shapes are refused") {
    CHECK_THROWS_WITH(iou({0, 0, -1, 2}, {0, 0, 1, 1}), ContainsSubstring("negative size"));
    CHECK_THROWS_WITH(iou({0, 0, 1, 2}, {NAN, 0, 1, 1}), ContainsSubstring("NaN"));
    CHECK_THROWS_AS(robin({0, 0, 0, 2}, {0, 0, 1, 1}), Error);
    CHECK_THROWS_AS(p_distance({}, {}, 0.5), UsageError);
    CHECK_THROWS_WITH(score_masks(Image::filled(2, 3), Image::filled(3, 2)), ContainsSubstring("2 x 3 against 3 x 2"));
    CHECK_THROWS_WITH(score_masks({3, 1, 1, {0, 9, 255}}, Image::filled(3, 1)), ContainsSubstring("threshold"));
}

TEST_CASE("the distance transform equals a search of every pixel") {
    Random random(1);
    for (int trial = 0; trial < 200; ++trial) {
        const int width = 1 + static_cast<int>(random.below(17));
        const Image mask =
            random_mask(random, width, 1 + static_cast<int>(random.below(17)), std::pow(random.uniform(), 3));
        const int pixels = mask.width * mask.height;
        std::vector<double> expected(pixels, HUGE_VAL);
        for (int i = 0; i < pixels; ++i) {
            for (int j = 0; j < pixels; ++j) {
                const int dx = i % width - j % width;
                const int dy = i / width - j / width;
                if (mask.pixels[j] != 0) expected[i] = std::min(expected[i], std::sqrt(dx * dx + dy * dy));
            }
        }
        REQUIRE(distance_transform(mask) == expected);
    }
}

TEST_CASE("a box survives the way through mask, contour and centre") {
    for (const Box box : {Box{2, 3, 5, 4}, Box{0, 0, 9, 8}, Box{8, 7, 1, 1}}) {
        const Image mask = mask_of(box, 9, 8);
        const Image contour = contour_of(mask);
        const double inside = std::max(box.width - 2, 0.0) * std::max(box.height - 2, 0.0);
        CHECK(std::ranges::count(contour.pixels, 1) == box.width * box.height - inside);
        CHECK(fill_contour(contour).pixels == mask.pixels);
        CHECK(box_of(contour) == box);
        CHECK(box_around(centre_of(box), box.width, box.height) == box);
    }
    CHECK_FALSE(box_of(Image::filled(2, 2)));
}

TEST_CASE("measures of masks keep their range, are best for equal masks, and some are symmetric") {
    Random random(2);
    for (int trial = 0; trial < 100; ++trial) {
        const Image a = random_mask(random, 9, 7, random.uniform(0.2, 0.8));
        const Image b = random_mask(random, 9, 7, std::pow(random.uniform(), 4));
        const Scores forward = score_masks(a, b);
        const Scores backward = score_masks(b, a);
        testing::require_in_range(forward);
        testing::require_in_range(backward);
        testing::require_best(score_masks(a, a));
        for (const char* name : {"jaccard", "dice", "location_error", "pixel_hamming", "region_hamming", "gce", "lce",
                                 "contour_error", "baddeley", "assd", "hausdorff", "modified_hausdorff", "hd95"}) {
            REQUIRE(value_of(forward, name) == near(value_of(backward, name)));
        }
        REQUIRE(value_of(forward, "lce") <= value_of(forward, "gce") + 1e-12);
    }
}

TEST_CASE("an empty result is infinitely far, and counts as a miss") {
    const Image dot = mask_of({1, 1, 1, 1}, 3, 3);
    const Image empty = Image::filled(3, 3);
    const Scores means = mean_scores(std::vector{score_masks(dot, empty), score_masks(dot, dot)});
    for (const char* name : {"hd95", "hausdorff", "mean_distance", "assd", "baddeley"}) {
        CHECK(value_of(means, name) == HUGE_VAL);
        CHECK(value_of(score_masks(empty, empty), name) == 0);
    }
    CHECK(value_of(means, "missed_masks") == 1);
    CHECK(value_of(means, "pratt") == 0.5);
    CHECK(value_of(means, "precision") == 1);
    CHECK(std::ranges::find(means, "precision", &Score::name)->left_out == 1);
    CHECK(value_of(score_masks(empty, empty), "dice") == 1);
}

TEST_CASE("values and colours are regions only on request") {
    const Image red_green{3, 1, 3, {0, 0, 0, 128, 0, 0, 0, 128, 0}};
    const Image green_red{3, 1, 3, {0, 0, 0, 0, 128, 0, 128, 0, 0}};
    const Scores swapped = score_masks(red_green, green_red, {.regions = true});
    CHECK(value_of(swapped, "pixel_hamming") == near(2.0 / 3));
    CHECK(value_of(swapped, "region_hamming") == 0);
    CHECK(value_of(swapped, "yasnoff") == near(100 * std::sqrt(2) / 3));
    testing::require_best(score_masks({2, 1, 1, {0, 1}}, {2, 1, 1, {0, 255}}));
    testing::require_best(score_masks({3, 1, 1, {0, 0, 255}}, {3, 1, 1, {3, 127, 128}}, {.threshold = 128}));
}

TEST_CASE("the four matching rules differ as they should") {
    const std::vector<LabelledBox> truths(2);
    const std::vector<Match> pairs{{0, 0, 0.9}, {1, 0, 0.8}, {0, 1, 0.85}, {1, 1, 0.6}};
    CHECK(match(pairs, truths, MatchRule::threshold) == pairs);
    CHECK(match(pairs, truths, MatchRule::optimal) == std::vector{pairs[1], pairs[2]});
    CHECK(match(pairs, truths, MatchRule::voc) == std::vector{pairs[0]});
    CHECK(match(pairs, truths, MatchRule::coco) == std::vector{pairs[0], pairs[3]});

    const std::vector<Match> tied{{0, 0, 0.7}, {1, 0, 0.7}};
    CHECK(match(tied, truths, MatchRule::voc) == std::vector{tied[0]});
    CHECK(match(tied, truths, MatchRule::coco) == std::vector{tied[1]});

    const std::vector<LabelledBox> with_crowd{{.box = {}, .role = Role::crowd}, {}};
    const std::vector<Match> in_crowd{{0, 0, 1}, {1, 0, 0.6}, {0, 1, 1}, {0, 2, 1}};
    for (const MatchRule rule : {MatchRule::optimal, MatchRule::voc, MatchRule::coco}) {
        CHECK(match(in_crowd, with_crowd, rule) == std::vector(in_crowd.begin() + 1, in_crowd.end()));
    }
}

TEST_CASE("every overlapping pair is found, and the optimal rule beats every other choice") {
    Random random(3);
    for (int trial = 0; trial < 300; ++trial) {
        const std::vector<LabelledBox> truths = random_boxes(random, random.below(7));
        const std::vector<LabelledBox> results = random_boxes(random, random.below(7));
        const double threshold = random.uniform(0.05, 0.5);
        std::vector<Match> expected;
        for (std::uint32_t r = 0; r < results.size(); ++r) {
            for (std::uint32_t t = 0; t < truths.size(); ++t) {
                const double overlap = iou(truths[t].box, results[r].box);
                if (overlap >= threshold) expected.push_back({t, r, overlap});
            }
        }
        const std::vector<Match> pairs = overlapping_pairs(truths, results, threshold);
        REQUIRE(std::ranges::equal(pairs, expected, [](const Match& a, const Match& b) {
            return a.truth == b.truth && a.result == b.result && a.overlap == near(b.overlap);
        }));
        double total = 0;
        for (const Match& pair : match(pairs, truths, MatchRule::optimal)) total += pair.overlap;
        REQUIRE(total == near(best_total_overlap(pairs, 0, results.size(), 0)));
    }
}

TEST_CASE("the global score has its worked values") {
    const std::vector<LabelledBox> truths{{{0, 0, 4, 4}, 0, 0}, {{20, 0, 4, 4}, 0, 0}};
    const std::vector<LabelledBox> results{{{1, 0, 4, 4}, 0, 1, 0.5}, {{40, 0, 4, 4}, 0, 0}};
    CHECK(global_score(truths, results) == near(0.7));
    CHECK(global_score(truths, results, {.pair_faults = false}) == near(0.8));
    CHECK(global_score(truths, results, {.use_confidence = true}) == near(0.675));
    CHECK(global_score(truths, results, {.location = LocationError::one_minus_iou}) == near(0.76));
    CHECK(global_score(truths, results, {.class_distance = [](auto, auto) { return 0.5; }}) == near(0.65));
    CHECK(global_score({}, {}) == 0);
}

TEST_CASE("the global score never improves as objects are moved, relabelled, removed or added") {
    Random random(4);
    std::vector<LabelledBox> truths = random_boxes(random, 6);
    for (std::size_t i = 0; i < truths.size(); ++i) truths[i].box.y += 100.0 * i;
    const std::vector<void (*)(std::vector<LabelledBox>&, std::size_t)> alterations{
        [](auto& boxes, std::size_t step) { boxes[step % 2].box.x += 4; },
        [](auto& boxes, std::size_t step) { boxes[step].label = 1; },
        [](auto& boxes, std::size_t /*step*/) { boxes.pop_back(); },
        [](auto& boxes, std::size_t /*step*/) {
            boxes.push_back({{500, 0, 9, 9}});
        }};
    for (const auto alter : alterations) {
        std::vector<LabelledBox> results = truths;
        double last = global_score(truths, results);
        CHECK(last == 0);
        for (std::size_t step = 0; step < truths.size(); ++step) {
            alter(results, step);
            const double score = global_score(truths, results);
            CHECK((score > 0 && score >= last && score <= 1));
            last = score;
        }
    }
}
