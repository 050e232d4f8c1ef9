// The published values that no command prints. tests/cli/test_score_references.py checks the others.
#include <simdjson.h>

#include "sketchwarp/combining.hpp"
#include "sketchwarp/mask_file.hpp"
#include "sketchwarp/scores.hpp"
#include "tests/metrics/support.hpp"
#include "tests/support/files.hpp"

using namespace sketchwarp;
using testing::near;

namespace {

Graph graph_of(simdjson::dom::element json) {
    std::vector<double> nodes;
    for (const double label : simdjson::dom::array(json["nodes"])) nodes.push_back(label);
    std::vector<Graph::Edge> edges;
    for (const simdjson::dom::element edge : simdjson::dom::array(json["edges"])) {
        edges.push_back({std::uint64_t(edge.at(0)), std::uint64_t(edge.at(1)), double(edge.at(2))});
    }
    return {{nodes}, edges};
}

}  // namespace

TEST_CASE("edit distances equal NetworkX's", "[.][data]") {
    simdjson::dom::parser parser;
    const simdjson::dom::array pairs = parser.load(testing::real_data("evaluation/graphs/expected.json").string());
    CHECK(pairs.size() == 12);
    for (const simdjson::dom::element pair : pairs) {
        const EditDistance distance = edit_distance({graph_of(pair["a"]), graph_of(pair["b"])});
        CHECK(distance.exact);
        CHECK(distance.cost == double(pair["distance"]));
    }
}

TEST_CASE("contours and Baddeley's cut-off distance equal SciPy's", "[.][data]") {
    const std::filesystem::path folder = testing::real_data("evaluation/shapes");
    simdjson::dom::parser parser;
    const simdjson::dom::object shapes = parser.load((folder / "expected.json").string());
    CHECK(shapes.size() == 8);
    for (const auto shape : shapes) {
        const std::string name(shape.key);
        const MaskPair masks(read_mask(folder / (name + "_truth.pbm")), read_mask(folder / (name + "_result.pbm")));
        const simdjson::dom::element expected = shape.value["from_specification"];
        CHECK(baddeley(masks, 2, 5) == near(expected["baddeley_p2_c5"]));
        CHECK(masks.contours.from_truth.size() == std::uint64_t(expected["contour_pixels"].at(0)));
        CHECK(masks.contours.from_result.size() == std::uint64_t(expected["contour_pixels"].at(1)));
    }
}

TEST_CASE("the z-score and the confusion matrix equal scikit-learn's", "[.][data]") {
    const std::filesystem::path folder = testing::real_data("evaluation/scores");
    simdjson::dom::parser parser;
    const simdjson::dom::element expected = parser.load((folder / "expected.json").string());
    const Predictions digits = read_predictions(folder / "digits.csv");
    const Normalisation z_score = fit_z_score(digits.columns.at(0).scores);
    CHECK(z_score.offset == near(expected["score_mean"]));
    CHECK(z_score.scale == near(expected["score_std_population"]));
    const ConfusionMatrix matrix = score_labels(digits).confusion.value_or(ConfusionMatrix());
    for (std::size_t cell = 0; cell < 100; ++cell) {
        CHECK(matrix.at(cell / 10, cell % 10) ==
              std::uint64_t(expected["confusion_rows_true"].at(cell / 10).at(cell % 10)));
    }
}
