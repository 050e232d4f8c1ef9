#include <span>

#include "core/parallel.hpp"
#include "sketchwarp/cascade_file.hpp"
#include "sketchwarp/detect.hpp"
#include "sketchwarp/error.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/vision/fixtures.hpp"
#include "vision/grouping.hpp"
#include "vision/integral.hpp"
#include "vision/training/feature_pool.hpp"

using namespace sketchwarp;
using namespace sketchwarp::vision;
using testing::between;
using testing::textured_image;

namespace {

HaarRectangle random_rectangle(Size window, bool tilted, Random& random) {
    const int side = std::min(window.width, window.height);
    const int width = between(random, 1, tilted ? side / 2 : window.width);
    const int height = between(random, 1, tilted ? side / 2 : window.height);
    return {between(random, tilted ? height : 0, window.width - width),
            between(random, 0, window.height - height - (tilted ? width : 0)), width, height,
            static_cast<float>(random.uniform(-2, 2))};
}

struct CascadeMaker {
    Size window;
    bool has_trees;
    bool has_tilted;
    Random& random;
    std::vector<GridFeature> grids = enumerate_features(window, 100, random);

    HaarFeature feature() const {
        if (random.chance(0.7)) {
            HaarFeature grid = grids[random.below(grids.size())].rectangles();
            if (random.chance(0.3)) {
                for (HaarRectangle& rectangle : grid.rectangles) rectangle.weight = -rectangle.weight;
            }
            return grid;
        }
        HaarFeature loose{{}, has_tilted && random.chance(0.7)};
        for (int i = between(random, 1, 3); i > 0; --i)
            loose.rectangles.push_back(random_rectangle(window, loose.tilted, random));
        return loose;
    }

    /// Votes are thirds, so many sums fall within rounding of the threshold.
    Tree tree() const {
        const auto vote = [&] { return Branch{0, static_cast<float>(between(random, -3, 3)) / 3}; };
        Tree nodes(has_trees ? between(random, 1, 4) : 1);
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            nodes[i] = {feature(), static_cast<float>(random.uniform(-0.02, 0.02)), vote(), vote()};
            if (i > 0) (random.chance(0.5) ? nodes[i - 1].below : nodes[random.below(i)].otherwise) = {i, 0};
        }
        return nodes;
    }

    /// Each stage passes about two thirds of the windows of the sample.
    Cascade cascade(int stages, const Image& sample) const {
        const IntegralImage integral(sample);
        Cascade made{window, std::vector<Stage>(stages)};
        for (std::size_t s = 0; s < made.stages.size(); ++s) {
            Stage& stage = made.stages[s];
            for (std::size_t i = 0; i < 3 + 4 * s; ++i) stage.trees.push_back(tree());
            std::vector<double> votes(30);
            for (int i = 0; i < 30; ++i)
                votes[i] = integral.votes(stage, {i, i / 2}, integral.gain({i, i / 2}, window));
            std::ranges::sort(votes);
            stage.threshold = static_cast<float>(votes[10] + 1e-5);
        }
        return made;
    }
};

Cascade open_cascade(Size window) {
    const TreeNode stump{{{{0, 0, 1, 1, 1}}}, 0, {0, 1}, {0, 1}};
    return {window, {{{{stump}}, 0}}};
}

}  // namespace

TEST_CASE("rectangle sums, upright and tilted, equal sums of pixels") {
    Random random(1);
    const Image image = textured_image(31, 23, random);
    const IntegralImage integral(image);
    const auto wedge = [&](int x, int y, int u, int v) { return v < y && std::abs(u - x + 1) <= y - v - 1 ? 1 : 0; };
    for (int trial = 0; trial < 400; ++trial) {
        const bool tilted = trial % 2 == 1;
        HaarRectangle r = random_rectangle({31, 23}, tilted, random);
        r.weight = 1;
        int sum = 0;
        for (int v = 0; v < image.height; ++v) {
            for (int u = 0; u < image.width; ++u) {
                const int in_tilted = wedge(r.x, r.y, u, v) - wedge(r.x - r.height, r.y + r.height, u, v) -
                                      wedge(r.x + r.width, r.y + r.width, u, v) +
                                      wedge(r.x + r.width - r.height, r.y + r.width + r.height, u, v);
                const bool in_upright = u >= r.x && u < r.x + r.width && v >= r.y && v < r.y + r.height;
                sum += image.row(v)[u] * (tilted ? in_tilted : in_upright);
            }
        }
        REQUIRE(integral.value({{r}, tilted}, {0, 0}) == static_cast<float>(sum));
    }
}

TEST_CASE("every instruction set and thread count finds the boxes and does the work of the plain scan") {
    Random random(2);
    std::size_t boxes = 0;
    for (int trial = 0; trial < 24; ++trial) {
        const Size window{between(random, 4, 36), between(random, 4, 26)};
        const bool is_tall = trial % 3 == 0;
        const Image image = textured_image(is_tall ? 70 : between(random, 70, 330), is_tall ? 330 : 60, random);
        const Detector detector(
            CascadeMaker{window, trial % 4 == 1, trial % 2 == 1, random}.cascade(1 + trial / 2, image));
        DetectOptions options{.scale = random.uniform(1.2, 2.1), .min_neighbours = 0, .isa = Isa::scalar};
        const std::vector<Detection> expected = detector.detect(image, options);
        const ScanCounts work = detector.count(image, options);
        boxes += expected.size();
        for (const Isa isa : std::span(supported_isas()).subspan(1)) {
            INFO("trial " << trial << ", " << name_of(isa));
            options.isa = isa;
            options.threads = 1 + trial % 3;
            REQUIRE((detector.detect(image, options) == expected));
            REQUIRE((detector.count(image, options) == work));
        }
    }
    CHECK(boxes > 5000);
}

TEST_CASE("the largest window overflows nothing on a nearly white image") {
    Random random(3);
    Image image = Image::filled(300, 290, 1, 255);
    for (std::uint8_t& pixel : image.pixels) pixel = random.chance(0.02) ? 0 : pixel;
    Cascade cascade = open_cascade({max_window_side, max_window_side});
    cascade.stages[0].trees[0][0] = {{{{0, 0, 256, 256, -1}, {0, 0, 128, 256, 2}}}, 0, {0, 1}, {0, -1}};
    const Detector detector(cascade);
    const auto expected = detector.detect(image, {.min_neighbours = 0, .isa = Isa::scalar});
    CHECK(!expected.empty());
    for (const Isa isa : supported_isas())
        CHECK((detector.detect(image, {.min_neighbours = 0, .isa = isa}) == expected));
}

TEST_CASE("a detector gives the same boxes when it is used again, or by many threads at once") {
    Random random(4);
    const std::vector<Image> images{textured_image(120, 90, random), textured_image(70, 200, random)};
    const Detector detector(CascadeMaker{{12, 10}, false, true, random}.cascade(6, images[0]));
    const std::vector expected{detector.detect(images[0]), detector.detect(images[1])};
    REQUIRE(!expected[0].empty());
    std::vector<std::vector<Detection>> found(16);
    parallel_for(found.size(), 4, [&](std::size_t i, std::size_t) { found[i] = detector.detect(images[i % 2]); });
    for (std::size_t i = 0; i < found.size(); ++i) CHECK((found[i] == expected[i % 2]));
}

TEST_CASE("boxes stay in the image, and small or flat images have none") {
    Random random(5);
    const Detector detector(open_cascade({9, 7}));
    const auto found = detector.detect(textured_image(37, 29, random), {.min_neighbours = 0});
    REQUIRE(!found.empty());
    CHECK(std::ranges::all_of(found, [](const Detection& d) {
        return d.box.x >= 0 && d.box.y >= 0 && d.box.x + d.box.width <= 37 && d.box.y + d.box.height <= 29;
    }));
    CHECK(detector.detect(textured_image(8, 100, random)).empty());
    CHECK(detector.detect(Image::filled(50, 50, 3, 99), {.min_neighbours = 0}).empty());
    CHECK(detector.detect(Image()).empty());
    CHECK_THROWS_AS(detector.detect(Image{50, 50, 1, {1, 2, 3}}), UsageError);
    CHECK_THROWS_AS(detector.detect(Image(), {.scale = NAN}), UsageError);
}

TEST_CASE("grouping averages chains of similar boxes, and drops weak groups inside strong ones") {
    const auto chain = [](std::vector<Detection>& windows, int count, Box box, double score = 1.25) {
        for (int i = 0; i < count; ++i) windows.push_back({{box.x + 2 * i, box.y, box.width, box.height}, 1, score});
    };
    std::vector<Detection> windows;
    chain(windows, 8, {10, 10, 50, 50});
    chain(windows, 1, {26, 10, 50, 50}, 1.5);
    chain(windows, 4, {30, 30, 12, 12});
    chain(windows, 4, {200, 30, 12, 12});
    chain(windows, 3, {300, 30, 12, 12});
    const std::vector<Detection> expected{{{18, 10, 50, 50}, 9, 11.5}, {{203, 30, 12, 12}, 4, 5}};
    CHECK((group_detections(windows, 3) == expected));
}

TEST_CASE("a written cascade reads back as it was") {
    Random random(6);
    Cascade cascade = CascadeMaker{{14, 11}, true, true, random}.cascade(4, textured_image(60, 60, random));
    cascade.training = {"run-01", {{0.1, 1.0 / 3}}};
    const testing::ScratchFolder folder;
    write_cascade(folder.path() / "model.xml", cascade);
    CHECK((read_cascade(folder.path() / "model.xml") == cascade));
}

TEST_CASE("a bad model is refused with its cause") {
    const std::string model =
        R"(<opencv_storage><cascade><featureType>HAAR</featureType><width>8</width><height>8</height>
        <stages><_><stageThreshold>0.5</stageThreshold><weakClassifiers><_>
        <internalNodes>0 -1 0 0.25</internalNodes><leafValues>-1. 1.</leafValues></_></weakClassifiers></_></stages>
        <features><_><rects><_>2 0 4 2 1.</_></rects><tilted>1</tilted></_></features></cascade></opencv_storage>)";
    CHECK(parse_cascade(model).stages[0].trees[0][0].threshold == 0.25F);

    const auto [from, to, cause] = GENERATE(table<std::string, std::string, std::string>({
        {"HAAR", "LBP", "line 1: the cascade has LBP features"},
        {"2 0 4 2", "1 0 4 2", "stage 0, tree 0: the tilted rectangle 1 0 4 2 lies outside the 8 x 8 window"},
        {"2 0 4 2", "2 3 4 2", "lies outside"},
        {"2 0 4 2 1.</_></rects><tilted>1", "5 0 4 2 1.</_></rects><tilted>0", "the upright rectangle 5 0 4 2"},
        {"2 0 4 2", "2 0 -1 2", "lies outside"},
        {"<_>2 0 4 2 1.</_>", "", "0 rectangles"},
        {"0 -1 0 0.25", "0 -1 1 0.25", "line 2: there is no feature 1"},
        {"0 -1 0 0.25", "0 -2 0 0.25", "there is no leaf 2"},
        {"0 -1 0 0.25", "1 0 0 0.25 1 -1 0 0.25", "not a later node"},
        {"0 -1 0 0.25", "0 -1 0", "line 3: <internalNodes> lacks a number"},
        {"0.25", "nan", "not finite"},
        {"<width>8", "<width>1e12", "not a valid size"},
        {"<width>8", "<width>300", "from 4 to 256"},
        {"<stageThreshold>0.5</stageThreshold>", "", "<stageThreshold> is missing"},
        {"</features>", "", "not well-formed XML"},
    }));
    CHECK_THROWS_WITH(parse_cascade(std::string(model).replace(model.find(from), from.size(), to)),
                      ContainsSubstring(cause));
}
