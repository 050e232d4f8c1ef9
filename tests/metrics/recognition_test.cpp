// Curves, labels, models of objects, and combined scores.
#include <numeric>

#include "core/random.hpp"
#include "io/annotations/readers.hpp"
#include "sketchwarp/combining.hpp"
#include "sketchwarp/scores.hpp"
#include "tests/metrics/support.hpp"

using namespace sketchwarp;
using testing::near;
using testing::value_of;

namespace {

using Numbers = std::vector<double>;

Graph random_graph(Random& random) {
    Numbers nodes(random.below(5));
    for (double& label : nodes) label = random.below(3);
    std::vector<Graph::Edge> edges;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        for (std::size_t j = 0; j <= i; ++j) {
            if (random.chance(0.4)) edges.push_back({i, j, static_cast<double>(random.below(2))});
        }
    }
    return {{nodes}, edges};
}

/// Pads both graphs with absent nodes to the same size, and tries every permutation, at unit costs.
double edit_distance_by_brute_force(const Graph& a, const Graph& b) {
    const auto node = [](const Graph& g, std::size_t i) { return i < g.size() ? Value(*g.nodes().point(i)) : Value(); };
    const auto edge = [](const Graph& g, std::size_t i, std::size_t j) {
        return std::max(i, j) < g.size() ? g.edge(i, j) : Value();
    };
    std::vector<std::size_t> image(std::max(a.size(), b.size()) + 1);
    std::iota(image.begin(), image.end(), 0);
    double best = HUGE_VAL;
    do {
        double cost = 0;
        for (std::size_t i = 0; i < image.size(); ++i) {
            cost += node(a, i) != node(b, image[i]);
            for (std::size_t j = 0; j <= i; ++j) cost += edge(a, i, j) != edge(b, image[i], image[j]);
        }
        best = std::min(best, cost);
    } while (std::next_permutation(image.begin(), image.end()));
    return best;
}

}  // namespace

TEST_CASE("the AUC is the chance that a positive outscores a negative") {
    Random random(1);
    for (const std::size_t count : {40, 300, 2500}) {
        Numbers scores{HUGE_VAL, -HUGE_VAL, -HUGE_VAL, 0.0, -0.0};
        std::vector<std::uint8_t> positive{1, 0, 1, 0, 1};
        while (scores.size() < count) {
            positive.push_back(random.chance(0.4) ? 1 : 0);
            const double score = random.normal() + positive.back();
            scores.push_back(random.chance(0.5) ? std::round(score) : score);
        }
        double wins = 0;
        double pairs = 0;
        for (std::size_t p = 0; p < count; ++p) {
            for (std::size_t n = 0; n < count; ++n) {
                if (positive[p] <= positive[n]) continue;
                wins += scores[p] == scores[n] ? 0.5 : scores[p] > scores[n];
                ++pairs;
            }
        }
        const RankedCurve curve = roc_curve(scores, positive);
        CHECK(auc(curve) == wins / pairs);
        Scores all;
        append_scores(all, curve);
        testing::require_in_range(all);
    }
}

TEST_CASE("curves at their edges") {
    const std::vector<std::uint8_t> labels{1, 0, 1, 0};
    CHECK(equal_error_rate(roc_curve(Numbers{7, 7, 7, 7}, labels)) == 0.5);
    CHECK(equal_error_rate(roc_curve(Numbers{4, 1, 3, 2}, labels)) == 0);
    CHECK(equal_error_rate(roc_curve(Numbers{1, 4, 2, 3}, labels)) == 1);
    CHECK(average_precision(roc_curve(Numbers{4, 3, 2, 1}, labels)).value_or(0) == near(5.0 / 6));
    const RankedCurve no_positive = roc_curve(Numbers{1, 2}, std::vector<std::uint8_t>{0, 0});
    CHECK((!auc(no_positive) && !equal_error_rate(no_positive) && !average_precision(no_positive)));
    CHECK_THROWS_WITH(roc_curve(Numbers{1, NAN, 2, 3}, labels), "score 1 is NaN");
}

TEST_CASE("the recall grid skips no level") {
    const RankedCurve three_of_ten{{{3, 1, 0}, {2, 2, 0}, {1, 3, 0}}, 10};
    CHECK(average_precision(three_of_ten, ApVariant::eleven_point) == 4.0 / 11);
}

TEST_CASE("false positives have two rates") {
    const Outcomes outcomes{8, 2, 0, 88};
    CHECK(outcomes.false_positive_rate() == 1.0 / 45);
    CHECK(outcomes.false_discovery_rate() == 0.2);
    CHECK_FALSE(Outcomes{8, 2, 0}.false_positive_rate());
}

TEST_CASE("chi-squared measures dependence, and kappa agreement") {
    ConfusionMatrix swapped({"a", "b", "unused"});
    swapped.add(0, 1, 10);
    swapped.add(1, 0, 10);
    CHECK(chi_squared(swapped).statistic == 20);
    CHECK(chi_squared(swapped).degrees_of_freedom == 1);
    CHECK(chi_squared(swapped).least_expected_count == 5);
    CHECK(kappa(swapped) == -1);
    const std::vector<std::string> same{"a", "a"};
    CHECK_FALSE(kappa(confusion_matrix(same, same)));
}

TEST_CASE("point sets") {
    const Numbers a{0, 0, 10, 0, 20, 0};
    const Numbers b{0, 1, 10, 2, 10, -2};
    const NearestDistances distances = nearest_distances({a, 2}, {b, 2});
    CHECK(distances.from_truth == Numbers{1, 2, std::sqrt(104)});
    CHECK(distances.from_result == Numbers{1, 2, 2});
    CHECK(matched_share({a, 2}, {b, 2}) == 1.0 / 3);
    CHECK(matched_share({a, 2}, {a, 2}) == 1);
    CHECK(hausdorff(nearest_distances({a, 2}, {{}, 2})) == HUGE_VAL);
    CHECK_THROWS_AS(nearest_distances({a, 2}, {b, 3}), Error);
}

TEST_CASE("descriptors follow the ink, whatever its order, place and size") {
    Dataset sketches(2, Dataset::Kind::sketches);
    const std::vector<std::uint8_t> two_strokes{1, 0, 1, 0};
    sketches.add(Numbers{0, 0, 10, 0, 0, 10, 10, 10}, "", two_strokes);
    sketches.add(Numbers{25, 25, 5, 25, 5, 5, 25, 5}, "", two_strokes);
    sketches.add(Numbers{3, 3});
    const Dataset sets = describe_sketches(sketches, 4, 0.5);
    CHECK(Numbers(sets[0].point(0), sets[0].point(1)) == Numbers{-0.25, -0.5, 0.5, 0});
    CHECK(hausdorff(nearest_distances(sets[0], sets[1])) == near(0));
    CHECK(std::ranges::count(sets[2].values, 0) == 16);
}

TEST_CASE("k-means finds distant clusters, and bags count them") {
    const Numbers points{0, 1, 2, 100, 102, 200};
    const Vocabulary vocabulary({points}, 3, 5);
    Numbers words(vocabulary.words().values.begin(), vocabulary.words().values.end());
    Numbers bag = vocabulary.bag({points});
    const std::vector<std::size_t> nearest = vocabulary.assign({Numbers{1, 101, 51}});
    CHECK(nearest[2] == std::min(nearest[0], nearest[1]));
    std::ranges::sort(words);
    std::ranges::sort(bag);
    CHECK(words == Numbers{1, 101, 200});
    CHECK(bag == Numbers{1.0 / 6, 2.0 / 6, 3.0 / 6});
    CHECK(Vocabulary({Numbers{4, 4, 4}}, 2).bag({points}) == Numbers{1, 0});
    CHECK_THROWS_AS(Vocabulary({points}, 7), UsageError);
}

TEST_CASE("histogram distances") {
    const Numbers a{0.5, 0.5, 0, 0};
    const Numbers b{0.25, 0, 0.75, 0};
    Scores scores;
    append_scores(scores, HistogramPair{a, b});
    CHECK(value_of(scores, "histogram_l1") == 1.5);
    CHECK(value_of(scores, "histogram_l2") == near(std::sqrt(0.875)));
    CHECK(value_of(scores, "histogram_chi_squared") == near(4.0 / 3));
    CHECK(value_of(scores, "histogram_intersection") == 0.75);
    scores.clear();
    append_scores(scores, HistogramPair{b, b});
    testing::require_best(scores);
}

TEST_CASE("graphs are linked and exported") {
    const Numbers points{0, 1, 5};
    const Graph nearest({points}, link_nearest({points}, 1));
    CHECK(nearest.adjacency_matrix() == std::vector<Numbers>{{0}, {1}, {0}, {1}, {1}, {4}, {0}, {4}, {5}});
    CHECK(link_within({points}, 4).size() == 2);
    CHECK_THROWS_WITH(Graph({points}, std::vector<Graph::Edge>{{0, 1}, {1, 0}}), ContainsSubstring("twice"));
}

TEST_CASE("the edit distance remembers a loop") {
    const Graph loop({Numbers{1}}, std::vector<Graph::Edge>{{0, 0}});
    const Graph empty({}, {});
    CHECK(edit_distance({loop, empty}).cost == 2);
    CHECK(edit_distance({empty, loop}).cost == 2);
}

TEST_CASE("the edit distance is exact, or else an upper bound that says so") {
    Random random(2);
    int bounds = 0;
    for (int trial = 0; trial < 300; ++trial) {
        const Graph a = random_graph(random);
        const Graph b = random_graph(random);
        const double expected = edit_distance_by_brute_force(a, b);
        REQUIRE(edit_distance({a, b}).cost == expected);
        REQUIRE(edit_distance({b, a}).cost == expected);
        REQUIRE(edit_distance({a, a}).cost == 0);
        const EditDistance quick = edit_distance({a, b, {}, 0});
        REQUIRE((quick.exact ? quick.cost == expected : quick.cost >= expected));
        bounds += quick.cost > expected ? 1 : 0;
    }
    CHECK(bounds > 0);
}

TEST_CASE("scores are normalised, averaged and fused") {
    const Numbers scores{2, 4, 4, 4, 5, 5, 7, 9};
    CHECK(fit_min_max(scores)(9) == 1);
    CHECK(fit_min_max(scores)(2) == 0);
    CHECK(fit_z_score(scores)(9) == 2);
    CHECK(fit_z_score(Numbers{0.1, 0.1, 0.1})(0.1) == 0);
    CHECK(fit_decimal(Numbers{-250, 30})(30) == 0.03);
    CHECK(fit_decimal(Numbers{0})(0) == 0);
    CHECK(quantile(scores, 0.5) == 4.5);

    const Numbers two{1, 4};
    for (const auto& [p, mean] : {std::pair{-1.0, 1.6}, {0, 2}, {1, 2.5}, {2, std::sqrt(8.5)}}) {
        CHECK(power_mean(two, p).value_or(NAN) == near(mean));
    }
    CHECK(power_mean(two, 1, Numbers{3, 1}) == 1.75);
    CHECK(power_mean(Numbers{0, 4}, 0) == 0);
    CHECK(power_mean(Numbers{0, 4}, -1) == 0);
    CHECK_FALSE(power_mean({}));
    CHECK_THROWS_AS(power_mean(Numbers{-1, 4}, 0), Error);

    CHECK(fuse_scores(two, ScoreFusion::sum, Numbers{0.5, 0.25}) == 1.5);
    CHECK(fuse_scores(Numbers{0.5, 4}, ScoreFusion::product) == 2);
    CHECK(fuse_scores(two, ScoreFusion::minimum) == 1);
    CHECK(fuse_scores(two, ScoreFusion::maximum) == 4);
    CHECK_THROWS_AS(fuse_scores(Numbers{1, NAN}, ScoreFusion::maximum), Error);
    CHECK((fuse_decisions(1, 2, DecisionFusion::any) && !fuse_decisions(1, 2, DecisionFusion::all)));
    CHECK((fuse_decisions(2, 3, DecisionFusion::strict_majority) &&
           !fuse_decisions(2, 4, DecisionFusion::strict_majority)));
    CHECK((passes(1, 1, Better::lower) && passes(1, 1, Better::higher) && !passes(2, 1, Better::lower)));
}

TEST_CASE("measures that need no truth") {
    const Image halves{4, 1, 1, {0, 0, 1, 1}};
    const std::vector<Scores> scores =
        score_regions({4, 1, 1, {10, 30, 60, 60}}, {halves, halves, Image::filled(4, 1)});
    CHECK(value_of(scores[0], "region_variance") == 50);
    CHECK(value_of(scores[0], "region_contrast") == 0.5);
    CHECK(value_of(scores[0], "majority_agreement") == 1);
    CHECK(value_of(scores[2], "majority_agreement") == 0.5);
    CHECK(std::isnan(value_of(scores[2], "region_contrast")));
    const Numbers points{0, 2, 10};
    CHECK(silhouette({{points}, std::vector<std::size_t>{0, 0, 1}}).value_or(0) == near((0.8 + 0.75) / 3));
    CHECK_FALSE(silhouette({{points}, std::vector<std::size_t>{3, 3, 3}}));
}

TEST_CASE("COCO JSON reads the same wherever it is cut") {
    std::string plain;
    std::string misleading;
    for (int i = 0; i < 9; ++i) {
        const std::string box =
            fmt::format(R"({}{{"image_id":{},"category_id":1,"bbox":[{},0,1,1])", i == 0 ? "" : ",", i % 3, i);
        plain += box + '}';
        misleading += box + R"(,"note":"},{","parts":[{},{"image_id":9,"category_id":1,"bbox":[0,0,1,1]},{}]})";
    }
    for (const std::string& boxes : {plain, misleading}) {
        for (const std::string& text :
             {fmt::format("[{}]", boxes), fmt::format(R"({{"annotations":[{0}],"others":[{0}]}})", boxes),
              fmt::format(R"({{"others":[{0}],"annotations":[{0}]}})", boxes),
              fmt::format(R"({{"images":[{{"id":0}}],"annotations":[{}],"categories":[{{"id":1,"name":"cat"}}]}})",
                          boxes)}) {
            for (std::size_t piece_bytes = 1; piece_bytes < text.size(); piece_bytes += 13) {
                const Annotations read = parse_coco({"test", text}, 1, piece_bytes);
                REQUIRE(read.boxes.size() == 9);
                REQUIRE(read.classes.at(0).text() == (text.find("cat\"") == std::string::npos ? "1" : "cat"));
                for (int i = 0; i < 9; ++i) {
                    REQUIRE((read.boxes[i].box.x == i &&
                             read.images[read.boxes[i].image].identity.id == std::to_string(i % 3)));
                }
            }
        }
    }
}
