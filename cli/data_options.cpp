#include "cli/data_options.hpp"

#include "cli/terminal.hpp"
#include "core/fail.hpp"
#include "io/series/file_names.hpp"

namespace sketchwarp::cli {

void DataOptions::declare(Arguments& arguments) {
    arguments.value("--limit", shared_.limit, "Read only the first N series of each file").shown_as("N");
    arguments
        .add_many(
            "--label-column", [this](const std::string& name) { label_columns_.push_back(parse_label_column(name)); },
            "Where a table of bare numbers has its labels; give it once, or once for each input")
        .comma_separated()
        .shown_as("first|last|none");
    arguments.value("--dimensions", shared_.dimensions, "Read each row as points of D interleaved coordinates")
        .shown_as("D");
    arguments
        .add(
            "--missing", [this](const std::string& name) { shared_.missing = parse_missing(name); },
            "What to do with a gap inside a series (default: refuse)")
        .shown_as("refuse|interpolate");
}

Dataset DataOptions::read(const std::filesystem::path& path, Comparison comparison) const {
    Input input = read_input(path, for_one_input());
    require_comparable(input, comparison);
    return std::move(input.dataset);
}

DatasetPair DataOptions::read(const std::filesystem::path& references, const std::filesystem::path& queries,
                              Comparison comparison, Shard shard) const {
    ReadOptions for_references = options_for(0, 2);
    ReadOptions for_queries = options_for(1, 2);
    for_references.shard = shard;
    // Given once beside a file of the UCR archive, the option is meant for the other input.
    if (label_columns_.size() == 1 && has_ucr_name(references) != has_ucr_name(queries)) {
        (has_ucr_name(references) ? for_references : for_queries).label_column.reset();
    }
    return read_pair(references, queries, for_references, for_queries, comparison);
}

ReadOptions DataOptions::options_for(std::size_t input, std::size_t inputs) const {
    if (label_columns_.size() > inputs) {
        fail<UsageError>("--label-column has {} values; give one, or one for each input", label_columns_.size());
    }
    ReadOptions options = shared_;
    options.notes = note;
    if (!label_columns_.empty()) options.label_column = label_columns_[input % label_columns_.size()];
    return options;
}

}  // namespace sketchwarp::cli
