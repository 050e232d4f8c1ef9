#include "sketchwarp/search.hpp"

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
        DatasetPair pair = data.read(references_path, queries_path, features.comparison());
        if (only_query) pair.queries = select_series(pair.queries, *only_query, queries_path);
        const Operands operands = features.prepare(pair.references, pair.queries, options);
        const SearchResult result =
            Index(operands.references, operands.options).search(operands.queries, k, ProgressLine("searching"));

        const std::size_t first_number = only_query.value_or(0);
        table.add({"query", "rank", "index", "label", "distance"});
        for (std::size_t q = 0; q < pair.queries.size(); ++q) {
            for (std::size_t rank = 0; const auto [distance, index] : result.of(q)) {
                table.add({first_number + q, ++rank, index, pair.references.label(index), distance});
            }
        }
        table.finish();
        pictures.draw_search(pair.references, pair.queries, result, first_number);
        note(fmt::format("{} in {} references: {}", pair.queries.size(), pair.references.size(),
                         describe(operands.options)));
    }
};

}  // namespace

Command search_command() { return {"search", "Find each query's k nearest references", declare_job<Search>}; }

}  // namespace sketchwarp::cli
