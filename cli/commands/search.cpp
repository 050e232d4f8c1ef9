#include "cli/cluster.hpp"
#include "cli/data_options.hpp"
#include "cli/dtw_options.hpp"
#include "cli/feature_options.hpp"
#include "cli/pictures.hpp"
#include "cli/table.hpp"
#include "cli/terminal.hpp"
#include "core/fail.hpp"

namespace sketchwarp::cli {
namespace {

struct Search {
    std::filesystem::path references_path;
    std::filesystem::path queries_path;
    std::size_t k = 5;
    std::optional<std::size_t> only_query;
    Options options;
    DataOptions data;
    FeatureOptions features;
    Pictures pictures;
    Table table;

    void declare(Arguments& arguments) {
        arguments.value("REFERENCES", references_path, "The series to search in").required();
        arguments.value("QUERIES", queries_path, "The series to search for").required();
        arguments.value("-k,--neighbours", k, "How many neighbours (default: 5)").shown_as("K");
        arguments.value("-i,--index", only_query, "Search for this query alone, counting from 0").shown_as("INDEX");
        declare_dtw_options(arguments, options);
        features.declare(arguments);
        data.declare(arguments);
        pictures.declare(arguments);
        table.declare(arguments);
    }

    void run() {
        const Cluster cluster;
        if (pictures.wanted()) cluster.require_single_process("--pictures");
        DatasetPair pair = data.read(references_path, queries_path, features.comparison(), cluster.shard());
        if (only_query) pair.queries = select_series(pair.queries, *only_query, queries_path);
        const Operands operands = features.prepare(pair.references, pair.queries, options);
        const std::size_t first_number = only_query.value_or(0);
        const std::optional<Findings> found =
            search_shards({operands.references, operands.queries, operands.options, k, first_number}, cluster,
                          ProgressLine("searching"));
        if (!found) return;

        std::vector<Cell> row{"query", "rank", "index", "label", "distance"};
        if (!pair.reference_ids.empty()) row.emplace_back("id");
        if (!pair.query_ids.empty()) row.emplace_back("query_id");
        table.add(row);
        for (std::size_t q = 0; q < pair.queries.size(); ++q) {
            for (std::size_t rank = 0; rank < k; ++rank) {
                const auto [distance, index] = found->result.of(q)[rank];
                row = {first_number + q, rank + 1, index, found->label(q, rank), distance};
                if (!pair.reference_ids.empty()) row.emplace_back(pair.reference_ids[index]);
                if (!pair.query_ids.empty()) row.emplace_back(pair.query_ids[first_number + q]);
                table.add(std::move(row));
            }
        }
        table.finish();
        if (pictures.wanted()) name_course_classes(pair);
        pictures.draw_search(pair.references, pair.queries, found->result, first_number);
        note(fmt::format("{} {}, {} references, features {}, {}", pair.queries.size(),
                         pair.queries.size() == 1 ? "query" : "queries", found->references, features.features().text(),
                         describe(operands.options)));
    }
};

}  // namespace

Command search_command() { return {"search", "Find each query's k nearest references", declare_job<Search>}; }

}  // namespace sketchwarp::cli
