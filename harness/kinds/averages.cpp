// A few centres of each class in place of all the references: the errors of 1-NN, against its time.
#include <algorithm>

#include "core/fail.hpp"
#include "core/random.hpp"
#include "harness/search_point.hpp"
#include "harness/workload.hpp"
#include "plots/averages.hpp"
#include "sketchwarp/cluster/clusters.hpp"
#include "sketchwarp/features.hpp"
#include "sketchwarp/vote.hpp"

namespace sketchwarp::harness::averages_kind {
namespace {

/// A class with no more distinct series than are wanted keeps them all.
Dataset stand_ins(const Dataset& data, std::vector<std::size_t> members, const Point& point, const Options& options) {
    const std::size_t count = point.count("per_class");
    if (point.text("method") == "random") {
        Random(point.count("seed")).shuffle(members);
        members.resize(std::min(count, members.size()));
    }
    Dataset all = data.select(members);
    if (all.size() <= count) return all;
    const ClusterOptions how{parse_cluster_method(point.text("method")), point.count("seed"), point.count("restarts")};
    Clusterer clusterer(all, how, options);
    try {
        return clusterer.find(count).centres;
    } catch (const UsageError&) {
        return all;
    }
}

Dataset condensed(const Dataset& references, const Point& point, const Options& options) {
    if (point.text("method") == "whole") return references;
    const Classes classes = classes_of_references(references);
    std::vector<std::vector<std::size_t>> members(classes.names.size());
    for (std::size_t index = 0; index < references.size(); ++index) members[classes.of[index]].push_back(index);
    Dataset kept(references.dimensions(), references.kind());
    for (std::size_t c = 0; c < members.size(); ++c) {
        const Dataset centres = stand_ins(references, members[c], point, options);
        for (std::size_t i = 0; i < centres.size(); ++i) kept.add(centres[i].values, classes.names[c]);
    }
    return kept;
}

void settle(Point& point, Context& context) {
    if (!point.has("workload") && !point.has("references")) point.set("workload", "sketches");
    if (point.text("window") == "learned") fail("window: averages need one that is given, not learned");
    settle_workload(point, context);
    const DatasetPair& data = load_workload(point, context);
    if (std::ranges::count(data.references.labels(), "") + std::ranges::count(data.queries.labels(), "") > 0)
        fail("averages of classes need references and queries that all have labels");
    if (point.text("method") == "whole") point.set("per_class", "");
}

void measure(const Point& point, Measurement& measurement) {
    const DatasetPair& workload = load_workload(point, measurement.context);
    const Features features = Features::parse(point.text("features"));
    const Dataset references = features.apply(workload.references);
    const Dataset queries = features.apply(workload.queries);
    const Options options{
        .cost = Cost::squared, .window = Window::parse(point.text("window")), .threads = point.count("threads")};

    Dataset kept;
    std::optional<Index> index;
    SearchResult result;
    const double preparing =
        measurement.time([&] { index.emplace(kept = condensed(references, point, options), options); });
    const double searching = measurement.time([&] { result = index->search(queries, 1); });
    const auto [errors, total] = count_errors(queries.labels(), predict(result, 1, classes_of_references(kept)));
    measurement.measures.merge({{"seconds", searching},
                                {"prepare_seconds", preparing},
                                {"kept", kept.size()},
                                {"errors", errors},
                                {"total", total},
                                {"error_rate", static_cast<double>(errors) / static_cast<double>(total)}});
}

}  // namespace

Kind make() {
    std::vector<Key> keys{
        {.name = "method", .label = "Method", .fallback = "means", .choices = {"means", "medoids", "random", "whole"}},
        {.name = "per_class",
         .label = "References per class",
         .fallback = "1",
         .check = whole_number(1, 10'000),
         .fit = Key::Fit::none},
        {"restarts", "Restarts", "2", whole_number(1, 10'000)}};
    for (Key& key : workload_keys()) keys.push_back(std::move(key));
    for (Key& key : search_point_keys()) {
        if (key.name == "window") keys.push_back(std::move(key));
    }
    keys.push_back(threads_key());
    return {.name = "averages",
            .keys = std::move(keys),
            .labels = {{"seconds", "Search time (s)"},
                       {"prepare_seconds", "Preparation time (s)"},
                       {"kept", "References kept"},
                       {"error_rate", "Error rate"}},
            .settle = settle,
            .measure = measure,
            .present = plots::present_averages};
}

}  // namespace sketchwarp::harness::averages_kind
