// Sketches classified as point sets, bags of words and graphs, beside DTW.
#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "core/fail.hpp"
#include "harness/workload.hpp"
#include "plots/charts.hpp"
#include "sketchwarp/combining.hpp"
#include "sketchwarp/dtw.hpp"
#include "sketchwarp/features.hpp"
#include "sketchwarp/measures.hpp"

namespace sketchwarp::harness::representations_kind {
namespace {

constexpr double max_distances = 5e7;
constexpr std::size_t max_training_descriptors = 20'000;
constexpr std::size_t max_silhouette_descriptors = 1000;
constexpr std::size_t graph_neighbours = 2;
/// In sides of the sketch, the unit of descriptors.
constexpr EditCosts graph_costs{.node = 0.5, .edge = 0.02, .per_node_distance = 1, .per_edge_distance = 0.1};

/// The distance from each query (a row) to each reference, computed anew at each call from models built once.
using Comparer = std::function<std::vector<double>()>;

/// Empty for a measure that compares no models.
std::string model_of(const Measure& measure) {
    if (measure.formula_for<NearestDistances>() || measure.formula_for<PointSetPair>()) return "point set";
    if (measure.formula_for<HistogramPair>()) return "bag of words";
    return measure.formula_for<GraphPair>() ? "graph" : "";
}

/// A measure that is better when higher is negated.
template <class Make, class Compare>
Comparer all_pairs(const std::shared_ptr<const DatasetPair>& descriptors, const Measure& measure, Make make,
                   Compare compare) {
    const auto models_of = [&](const Dataset& sets) {
        std::vector<decltype(make(sets[0]))> models;
        for (std::size_t i = 0; i < sets.size(); ++i) models.push_back(make(sets[i]));
        return models;
    };
    const double sign = measure.better == Better::higher ? -1 : 1;
    // A model may be a view of the descriptors.
    return [descriptors, queries = models_of(descriptors->queries), references = models_of(descriptors->references),
            sign, compare] {
        std::vector<double> distances;
        distances.reserve(queries.size() * references.size());
        for (const auto& query : queries) {
            for (const auto& reference : references) distances.push_back(sign * compare(query, reference).value_or(0));
        }
        return distances;
    };
}

/// At most so many, from all over the data set.
std::vector<double> sample_of(const Dataset& sets, std::size_t most) {
    std::vector<double> sample;
    const std::size_t count = std::min(most, sets.points());
    for (std::size_t i = 0; i < count; ++i) {
        const auto point = sets.values().subspan(i * sets.points() / count * sets.dimensions(), sets.dimensions());
        sample.insert(sample.end(), point.begin(), point.end());
    }
    return sample;
}

Vocabulary vocabulary_of(const Dataset& references, const Point& point) {
    const std::vector<double> sample = sample_of(references, max_training_descriptors);
    return {{sample, references.dimensions()}, point.count("words"), point.count("seed")};
}

Dataset descriptors_of(const Dataset& sketches, const Point& point) {
    return describe_sketches(sketches, point.count("descriptors"), point.number("orientation"));
}

Comparer compare_models(const DatasetPair& data, const Measure& measure, const Point& point) {
    const auto sets = std::make_shared<const DatasetPair>(
        DatasetPair{descriptors_of(data.references, point), descriptors_of(data.queries, point)});
    const auto as_set = [](Series set) { return set; };
    if (const auto formula = measure.formula_for<NearestDistances>()) {
        return all_pairs(sets, measure, as_set,
                         [formula](Series a, Series b) { return formula(nearest_distances(a, b)); });
    }
    if (const auto formula = measure.formula_for<PointSetPair>()) {
        return all_pairs(sets, measure, as_set, [formula](Series a, Series b) { return formula({a, b}); });
    }
    if (const auto formula = measure.formula_for<HistogramPair>()) {
        const Vocabulary words = vocabulary_of(sets->references, point);
        return all_pairs(
            sets, measure, [&](Series set) { return words.bag(set); },
            [formula](const auto& a, const auto& b) {
                return formula({a, b});
            });
    }
    const auto compare = [formula = measure.formula_for<GraphPair>(), steps = point.count("steps")](const Graph& a,
                                                                                                    const Graph& b) {
        return formula({a, b, graph_costs, steps});
    };
    return all_pairs(
        sets, measure, [](Series set) { return Graph(set, link_nearest(set, graph_neighbours)); }, compare);
}

Comparer compare_by_dtw(const DatasetPair& data, const Point& point) {
    const Features features = Features::parse(point.text("features"));
    return [references = features.apply(data.references), queries = features.apply(data.queries)] {
        std::vector<double> distances;
        distance_matrix(queries, references, {.threads = 1}, [&](std::span<const double> rows) {
            distances.insert(distances.end(), rows.begin(), rows.end());
        });
        return distances;
    };
}

/// The sum of three distances, each scaled to [0, 1] over the references. No query informs another's scale.
Comparer compare_by_fusion(const DatasetPair& data, const Point& point) {
    const std::array parts{compare_by_dtw(data, point), compare_models(data, find_measure("modified_hausdorff"), point),
                           compare_models(data, find_measure("histogram_chi_squared"), point)};
    return [parts, references = data.references.size()] {
        std::array distances{parts[0](), parts[1](), parts[2]()};
        for (std::vector<double>& matrix : distances) {
            for (std::size_t first = 0; first < matrix.size(); first += references) {
                const std::span row = std::span(matrix).subspan(first, references);
                std::ranges::transform(row, row.begin(), fit_min_max(row));
            }
        }
        std::vector<double> fused(distances[0].size());
        for (std::size_t i = 0; i < fused.size(); ++i) {
            fused[i] = fuse_scores(std::array{distances[0][i], distances[1][i], distances[2][i]}, ScoreFusion::sum);
        }
        return fused;
    };
}

Comparer comparer_of(const DatasetPair& data, const Point& point) {
    if (point.text("distance") == "dtw") return compare_by_dtw(data, point);
    if (point.text("distance") == "fusion") return compare_by_fusion(data, point);
    return compare_models(data, find_measure(point.text("distance")), point);
}

/// Each about the mean of its points.
Dataset rotated(const Dataset& sketches, double degrees) {
    if (sketches.dimensions() != 2) fail("the models need x and y, not {} dimensions", sketches.dimensions());
    if (degrees == 0) return sketches;
    const std::complex<double> turn = std::polar(1.0, degrees * std::numbers::pi / 180);
    Dataset turned(2, sketches.kind());
    for (std::size_t index = 0; index < sketches.size(); ++index) {
        const Series sketch = sketches[index];
        const auto at = [&](std::size_t i) { return std::complex(sketch.point(i)[0], sketch.point(i)[1]); };
        std::complex<double> centre;
        for (std::size_t i = 0; i < sketch.length(); ++i) centre += at(i) / static_cast<double>(sketch.length());
        std::vector<double> values;
        for (std::size_t i = 0; i < sketch.length(); ++i) {
            const std::complex<double> point = centre + (at(i) - centre) * turn;
            values.insert(values.end(), {point.real(), point.imag()});
        }
        turned.add(values, sketches.label(index), sketches.stroke_starts(index));
    }
    return turned;
}

Row quality_of(const DatasetPair& data, std::vector<double> distances) {
    const std::size_t references = data.references.size();
    std::vector<std::string> predicted;
    std::vector<std::uint8_t> same_class;
    for (std::size_t query = 0; query < data.queries.size(); ++query) {
        if (data.queries.label(query).empty()) fail("query {} has no label", query);
        const std::span row = std::span(distances).subspan(query * references, references);
        predicted.push_back(data.references.label(std::ranges::min_element(row) - row.begin()));
        for (const std::string& label : data.references.labels())
            same_class.push_back(label == data.queries.label(query));
    }
    for (double& distance : distances) distance = -distance;
    const RankedCurve curve = roc_curve(distances, same_class);
    return {{"accuracy", accuracy(confusion_matrix(data.queries.labels(), predicted)).value_or(NAN)},
            {"eer", equal_error_rate(curve).value_or(NAN)},
            {"auc", auc(curve).value_or(NAN)}};
}

double silhouette_of_words(const Dataset& references, const Point& point) {
    const Dataset sets = descriptors_of(references, point);
    const std::vector<double> sample = sample_of(sets, max_silhouette_descriptors);
    const Series points{sample, sets.dimensions()};
    return silhouette({points, vocabulary_of(sets, point).assign(points)}).value_or(NAN);
}

/// Clears what does not matter to the point's model.
void settle(Point& point, Context& context) {
    if (!point.has("workload") && !point.has("references")) point.set("workload", "sketches");
    settle_workload(point, context);
    if (point.number("N") * point.number("query_count") > max_distances) {
        fail("N times query_count is over the limit of {:.0f} distances", max_distances);
    }
    const std::string distance = point.text("distance");
    const std::string model = distance == "dtw"      ? "sequence"
                              : distance == "fusion" ? "all but graph"
                                                     : model_of(find_measure(distance));
    point.set("model", model);
    if (distance == "dtw") point.merge({{"descriptors", ""}, {"orientation", ""}});
    if (distance != "dtw" && distance != "fusion") point.set("features", "raw");
    if (distance != "fusion" && model != "bag of words") point.set("words", "");
    if (model != "graph") point.set("steps", "");
}

void measure(const Point& point, Measurement& measurement) {
    const DatasetPair& workload = load_workload(point, measurement.context);
    const DatasetPair data{workload.references, rotated(workload.queries, point.number("rotation"))};
    Comparer comparer;
    std::vector<double> distances;
    measurement.measures.set("prepare_seconds", measurement.time([&] { comparer = comparer_of(data, point); }));
    measurement.measures.set("seconds", measurement.time([&] { distances = comparer(); }));
    measurement.measures.merge(quality_of(data, std::move(distances)));
    if (point.text("model") == "bag of words")
        measurement.measures.set("silhouette", silhouette_of_words(data.references, point));
}

void present(const MeasuredSweep& sweep, plots::Page& page) {
    const Names numbers = sweep.varied_numbers();
    for (const char* quality : {"accuracy", "eer"}) {
        if (numbers.empty()) {
            page.add(plots::bars(sweep, quality));
        } else {
            page.add(plots::curves(sweep, numbers.back(), quality, plots::Log::none));
        }
    }
    if (numbers.empty()) page.add(plots::trade_off(sweep, "seconds", "accuracy"));
    page.add(plots::points_table(sweep, {"accuracy", "eer", "auc", "seconds", "prepare_seconds", "silhouette"}));
}

}  // namespace

Kind make() {
    Names distances{"dtw"};
    for (const Measure& entry : measures()) {
        if (!model_of(entry).empty()) distances.emplace_back(entry.name);
    }
    distances.emplace_back("fusion");
    std::vector<Key> keys{{.name = "distance", .label = "Distance", .fallback = "dtw", .choices = distances},
                          {.name = "model", .label = "Model"},
                          {"descriptors", "Descriptors per sketch", "32", whole_number(1, 1000)},
                          {"orientation", "Weight of orientation", "0.2", number_between(0, 100)},
                          {"words", "Words", "64", whole_number(1, max_training_descriptors)},
                          {"steps", "Steps of the search for an edit path", "0", whole_number(0, 1'000'000'000)},
                          {"rotation", "Rotation of the queries (degrees)", "0", number_between(-180, 180)}};
    for (Key& key : workload_keys()) keys.push_back(std::move(key));
    return {.name = "representations",
            .keys = std::move(keys),
            .labels = {{"accuracy", "Accuracy of the nearest neighbour"},
                       {"eer", "Equal error rate"},
                       {"auc", "Area under the ROC"},
                       {"seconds", "Time for all distances (s)"},
                       {"prepare_seconds", "Time to build the models (s)"},
                       {"silhouette", "Silhouette of the words"}},
            .settle = settle,
            .measure = measure,
            .present = present};
}

}  // namespace sketchwarp::harness::representations_kind
