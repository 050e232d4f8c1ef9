#include "cli/dtw_options.hpp"
#include "cli/pictures.hpp"
#include "cli/ranks.hpp"
#include "cli/references.hpp"
#include "cli/table.hpp"
#include "cli/terminal.hpp"

namespace sketchwarp::cli {
namespace {

struct Search {
    SearchInputs inputs;
    std::size_t k = 5;
    std::optional<std::size_t> only_query;
    Pictures pictures;
    Table table;

    void declare(Arguments& arguments) {
        inputs.declare_paths(arguments, "The series to search in, or a saved index", "QUERIES",
                             "The series to search for");
        arguments.value("-k,--neighbours", k, "How many neighbours (default: 5)").shown_as("K");
        arguments.value("-i,--index", only_query, "Search for this query alone, counting from 0").shown_as("INDEX");
        inputs.declare_options(arguments);
        pictures.declare(arguments);
        table.declare(arguments);
    }

    void run() {
        const Ranks ranks;
        if (pictures.wanted()) ranks.require_single_process("--pictures");
        inputs.read(ranks.shard(), false);
        if (only_query) inputs.keep_one_query(*only_query);
        const std::optional<Findings> found = inputs.search(k, ranks);
        if (!found) return;

        print_neighbours(*found);
        const Dataset& queries = inputs.queries();
        if (pictures.wanted())
            pictures.draw_search(inputs.name_classes_and_fetch(), queries, found->result, inputs.first_query());
        note(fmt::format("{} {}, {} references, features {}, {}", queries.size(),
                         queries.size() == 1 ? "query" : "queries", found->references, inputs.features().text(),
                         describe(inputs.options())));
    }

    void print_neighbours(const Findings& found) {
        const std::span<const std::string> query_ids = inputs.query_ids();
        std::vector<Cell> row{"query", "rank", "index", "label", "distance"};
        if (inputs.references_have_ids()) row.emplace_back("id");
        if (!query_ids.empty()) row.emplace_back("query_id");
        table.add(row);
        for (std::size_t q = 0; q < inputs.queries().size(); ++q) {
            const std::size_t number = inputs.first_query() + q;
            for (std::size_t rank = 0; rank < k; ++rank) {
                const auto [distance, index] = found.result.of(q)[rank];
                row = {number, rank + 1, index, found.label(q, rank), distance};
                if (inputs.references_have_ids()) row.emplace_back(inputs.reference_id(index));
                if (!query_ids.empty()) row.emplace_back(query_ids[number]);
                table.add(std::move(row));
            }
        }
        table.finish();
    }
};

}  // namespace

Command search_command() { return {"search", "Find each query's k nearest references", declare_job<Search>}; }

}  // namespace sketchwarp::cli
