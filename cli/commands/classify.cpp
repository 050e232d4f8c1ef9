#include <algorithm>
#include <chrono>

#include "cli/dtw_options.hpp"
#include "cli/pictures.hpp"
#include "cli/ranks.hpp"
#include "cli/references.hpp"
#include "cli/table.hpp"
#include "cli/terminal.hpp"
#include "core/fail.hpp"
#include "io/atomic_file.hpp"
#include "plots/drawings/series.hpp"
#include "plots/scores.hpp"
#include "search/arguments.hpp"
#include "sketchwarp/vote.hpp"

namespace sketchwarp::cli {
namespace {

struct ClassifyJob {
    SearchInputs inputs;
    std::filesystem::path predictions_path;
    std::vector<std::size_t> ks;
    Vote vote = Vote::majority;
    Pictures pictures;
    Table table;

    Classes classes;
    SearchResult voters;
    double seconds = 0;

    void declare(Arguments& arguments) {
        inputs.declare_paths(arguments, "Labelled series: a file, a folder or a saved index", "TESTS",
                             "The series to classify, with or without labels");
        arguments
            .value("-k,--neighbours", ks,
                   "How many neighbours vote; several, as 1,3,7, share one search (default: 5, or 1 if each class has "
                   "one reference)")
            .comma_separated()
            .shown_as("K");
        declare_vote(arguments, vote);
        arguments.output("--predictions", predictions_path, "Write each test's true and predicted class, and its votes")
            .shown_as("FILE");
        pictures.declare(arguments, "the confusion matrix and the mistakes");
        inputs.declare_options(arguments);
        table.declare(arguments);
    }

    void run() {
        check_arguments();
        const Ranks ranks;
        if (pictures.wanted()) ranks.require_single_process("--pictures");
        inputs.read(ranks.shard(), true);
        // More neighbours could only tie.
        const bool takes_nearest = ks.empty() && inputs.has_one_reference_per_class();
        if (ks.empty()) ks = {takes_nearest ? 1U : 5U};
        const std::optional<Findings> found = search(ranks);
        if (!found) return;
        if (takes_nearest) note("k is 1, as each class has one reference");
        classes = found->classes;
        voters = found->voters();

        const auto labels = inputs.queries().labels();
        const std::size_t unlabelled = std::ranges::count(labels, std::string());
        if (unlabelled == labels.size()) {
            note("the tests have no labels, so there are no errors to count");
            print_classes(inputs.query_ids());
        } else {
            if (unlabelled > 0) note(fmt::format("{} tests have no label and are not counted", unlabelled));
            print_errors(labels);
        }
        if (!predictions_path.empty()) write_predictions(labels, inputs.query_ids());
        if (!pictures.wanted()) return;
        const plots::FetchReference references = inputs.name_classes_and_fetch();
        if (unlabelled == labels.size()) {
            pictures.draw_search(references, inputs.queries(), found->result);
        } else {
            draw_mistakes(references, found->result);
        }
    }

    void check_arguments() {
        for (const std::size_t k : ks) require_valid_k(k);
        if (ks.size() > 1 && (!predictions_path.empty() || pictures.wanted())) {
            fail<UsageError>("--predictions and --pictures need one k, not {}", ks.size());
        }
    }

    std::optional<Findings> search(const Ranks& ranks) {
        const auto start = std::chrono::steady_clock::now();
        std::optional<Findings> found = inputs.search(std::ranges::max(ks), ranks);
        seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        if (found) {
            note(fmt::format("{} tests, {} references, features {}, {} vote, {}", inputs.queries().size(),
                             found->references, inputs.features().text(), name_of(vote), describe(inputs.options())));
        }
        return found;
    }

    void print_errors(std::span<const std::string> labels) {
        table.add({"k", "errors", "total", "error_rate", "seconds"});
        for (const std::size_t k : ks) {
            const auto [errors, total] = count_errors(labels, predict(voters, k, classes, vote));
            table.add({k, errors, total, static_cast<double>(errors) / total, seconds});
        }
        table.finish();
    }

    void print_classes(std::span<const std::string> ids) {
        std::vector<Cell> row{"k", "query", "predicted"};
        if (!ids.empty()) row.emplace_back("id");
        table.add(row);
        for (const std::size_t k : ks) {
            for (std::size_t query = 0; const std::string& label : predict(voters, k, classes, vote)) {
                row = {k, query, label};
                if (!ids.empty()) row.emplace_back(ids[query]);
                table.add(row);
                ++query;
            }
        }
        table.finish();
    }

    void write_predictions(std::span<const std::string> labels, std::span<const std::string> ids) const {
        AtomicFile file(predictions_path);
        const auto write = [&file](const std::vector<Cell>& row) {
            std::string line;
            append_csv_row(line, row);
            file.write(line);
        };
        std::vector<Cell> row{"true", "predicted"};
        for (const std::string& name : classes.names) row.emplace_back("score_for_" + name);
        if (!ids.empty()) row.emplace_back("id");
        write(row);
        for (std::size_t query = 0; query < labels.size(); ++query) {
            const std::vector<double> shares = vote_shares(voters.sums_of(query), classes, vote);
            row = {labels[query], classes.names[ranked_classes(shares).front()]};
            for (const double share : shares) row.emplace_back(share);
            if (!ids.empty()) row.emplace_back(ids[query]);
            write(row);
        }
        file.commit();
    }

    void draw_mistakes(const plots::FetchReference& references, const SearchResult& result) const {
        const Dataset& tests = inputs.queries();
        std::vector<std::string> predicted = predict(voters, result.k, classes, vote);
        for (std::string& label : predicted) label = inputs.shown_label(label);
        pictures.write("mistakes", plots::mistakes_scene(references, tests, result, predicted));
        std::vector<std::string> known_truth;
        std::vector<std::string> known_predicted;
        for (std::size_t query = 0; query < predicted.size(); ++query) {
            if (tests.label(query).empty()) continue;
            known_truth.push_back(tests.label(query));
            known_predicted.push_back(predicted[query]);
        }
        plots::write_figure(plots::confusion_figure(confusion_matrix(known_truth, known_predicted)), pictures.folder());
    }
};

}  // namespace

Command classify_command() {
    return {"classify", "Classify series by a vote of their nearest neighbours, and count the errors",
            declare_job<ClassifyJob>};
}

}  // namespace sketchwarp::cli
