#include <algorithm>

#include "cli/centres.hpp"
#include "cli/table.hpp"
#include "cli/terminal.hpp"
#include "core/fail.hpp"
#include "search/arguments.hpp"
#include "sketchwarp/cluster/average.hpp"
#include "sketchwarp/cluster/clusters.hpp"
#include "sketchwarp/labels.hpp"
#include "sketchwarp/unsupervised.hpp"

namespace sketchwarp::cli {
namespace {

struct ClusterJob : CentreJob {
    std::vector<std::size_t> ks;
    ClusterOptions how;
    std::vector<std::size_t> start_indices;
    std::size_t silhouette_sample = usual_silhouette_sample;
    std::filesystem::path centres_path;
    Table table;

    void declare(Arguments& arguments) {
        const auto count = [&](const char* name, auto& target, const char* help) {
            arguments.value(name, target, help).shown_as("N");
        };
        declare_data(arguments);
        arguments.value("-k,--clusters", ks, "How many clusters; several, as 2,3,4, are compared")
            .required()
            .comma_separated()
            .shown_as("K");
        arguments
            .add(
                "--method", [this](const std::string& name) { how.method = parse_cluster_method(name); },
                "means (the default), or medoids, which take any measure")
            .shown_as("NAME");
        arguments.output("--centres", centres_path, "Write the centres, in a format of `convert`").shown_as("FILE");
        count("--seed", how.seed, "The same seed gives the same clusters (default: 1)");
        count("--restarts", how.restarts, "Keep the best of this many starts (default: 10)");
        count("--rounds", how.rounds, "The most for each start (default: 100)");
        count("--sample", how.sample, "The series for each start (default: all of up to 8192, or else 2000)");
        count("--silhouette", silhouette_sample, "The most series for the silhouette; 0 skips it (default: 1000)");
        count("--averaging-rounds", how.averaging_rounds, "For means: the rounds of `average` in each (default: 3)");
        arguments
            .value("--tolerance", how.tolerance,
                   "For means: stop when a round gains no more than this share of the cost (default: 0.0001)")
            .shown_as("X");
        arguments.value("--start", start_indices, "For means: start once, at these k series, counting from 0")
            .comma_separated()
            .shown_as("I,J,...");
        declare_options(arguments);
        table.declare(arguments);
    }

    void run() {
        for (const std::size_t k : ks) require_valid_k(k);
        if (ks.size() > 1 && (!centres_path.empty() || pictures.wanted() || !start_indices.empty()))
            fail<UsageError>("--centres, --pictures and --start need one k, not {}", ks.size());
        if (how.method == ClusterMethod::means) options = options_for_averages(options);
        read(centres_path, how.method == ClusterMethod::means);
        for (const std::size_t k : ks) require_valid_k(k, series().size(), "series");
        for (const std::size_t index : start_indices) {
            if (index >= series().size())
                fail<UsageError>("--start: there is no series {}; they run from 0 to {}", index, series().size() - 1);
        }
        const Dataset start = series().select(start_indices);
        if (!start.empty()) how.start = &start;
        how.series_weights = series_weights;

        Clusterer clusterer(series(), how, options);
        ks.size() > 1 ? compare(clusterer) : report(clusterer, ks[0]);
        note(fmt::format("{} of {}", name_of(how.method), describe(clusterer.options())));
    }

    void report(Clusterer& clusterer, std::size_t k) {
        const Clusters clusters = find(clusterer, k);
        print_members(clusters);
        keep_centres(clusters);
        note(fmt::format("{} cluster{}: cost {:.7g}{}{}, {} round{}", k, k == 1 ? "" : "s", clusters.cost,
                         phrase("silhouette", silhouette_of(clusterer, clusters)),
                         phrase("adjusted Rand index", rand_index_of(clusters)), clusters.rounds,
                         clusters.rounds == 1 ? "" : "s"));
    }

    static std::string phrase(std::string_view name, Value value) {
        return value ? fmt::format(", {} {:.4f}", name, *value) : "";
    }

    Clusters find(Clusterer& clusterer, std::size_t k) const {
        Clusters clusters = clusterer.find(k, ProgressLine(fmt::format("clustering into {}", k)));
        if (clusters.sample > 0) {
            note(fmt::format("k = {}: each start worked on a sample of {} series (see --sample){}", k, clusters.sample,
                             how.method == ClusterMethod::means ? ", and the best went on with all" : ""));
        }
        return clusters;
    }

    Value silhouette_of(Clusterer& clusterer, const Clusters& clusters) const {
        const auto [value, sample] = clusterer.silhouette(clusters, silhouette_sample, ProgressLine("silhouette"));
        if (sample > 0 && clusters.centres.size() == std::ranges::max(ks))
            note(fmt::format("the silhouette is of a sample of {} series (see --silhouette)", sample));
        return value;
    }

    /// Among the series that have a label.
    Value rand_index_of(const Clusters& clusters) const {
        const Classes classes = find_classes(series().labels());
        std::vector<std::size_t> truth;
        std::vector<std::size_t> found;
        for (std::size_t index = 0; index < series().size(); ++index) {
            if (series().label(index).empty()) continue;
            truth.push_back(classes.of[index]);
            found.push_back(clusters.nearest[index].index);
        }
        return adjusted_rand_index(truth, found);
    }

    bool has_labels() const { return input.unlabelled < input.series; }

    void compare(Clusterer& clusterer) {
        const auto cell = [](Value value) { return value ? Cell(*value) : Cell("undefined"); };
        std::vector<Cell> row{"k", "cost", "silhouette", "rounds"};
        if (has_labels()) row.emplace_back("adjusted_rand_index");
        table.add(row);
        for (const std::size_t k : ks) {
            const Clusters clusters = find(clusterer, k);
            row = {k, clusters.cost, cell(silhouette_of(clusterer, clusters)), clusters.rounds};
            if (has_labels()) row.push_back(cell(rand_index_of(clusters)));
            table.add(row);
        }
        table.finish();
    }

    void print_members(const Clusters& clusters) {
        std::vector<Cell> row{"index", "cluster", "distance"};
        if (has_labels()) row.emplace_back("label");
        if (!input.ids.empty()) row.emplace_back("id");
        if (!clusters.medoids.empty()) row.emplace_back("medoid");
        table.add(row);
        for (std::size_t index = 0; index < clusters.nearest.size(); ++index) {
            const auto [distance, number] = clusters.nearest[index];
            row = {index, number, distance};
            if (has_labels()) row.emplace_back(series().label(index));
            if (!input.ids.empty()) row.emplace_back(input.ids[index]);
            if (!clusters.medoids.empty()) row.emplace_back(clusters.medoids[number]);
            table.add(std::move(row));
        }
        table.finish();
    }

    /// Pictures show what was compared, but medoids are written as they were read.
    void keep_centres(const Clusters& clusters) const {
        Dataset centres = clusters.medoids.empty() ? clusters.centres : input.dataset.select(clusters.medoids);
        std::vector<plots::CentreGroup> groups(centres.size());
        for (std::size_t index = 0; index < series().size(); ++index)
            groups[clusters.nearest[index].index].members.push_back(index);
        for (std::size_t number = 0; number < groups.size(); ++number) {
            centres.set_label(number, clusters.centres.label(number));
            groups[number].centre = number;
            groups[number].title = fmt::format("Cluster {}: {} series", number, groups[number].members.size());
        }
        draw(clusters.centres, groups);
        if (!centres_path.empty()) write(centres, centres_path);
    }
};

}  // namespace

Command cluster_command() {
    return {"cluster", "Group similar series, by k-means or k-medoids", declare_job<ClusterJob>};
}

}  // namespace sketchwarp::cli
