#include <set>
#include <utility>

#include "cli/dtw_options.hpp"
#include "cli/references.hpp"
#include "cli/table.hpp"
#include "cli/terminal.hpp"
#include "io/file_roles.hpp"
#include "store/settings.hpp"

namespace sketchwarp::cli {
namespace {

/// Reads "7" or "100-199", and appends those numbers. A range skips those that were removed before.
void append_range(const std::string& text, const saved::Snapshot& index, std::vector<std::size_t>& numbers) {
    const std::size_t dash = text.find('-', 1);
    const std::size_t first = count_argument(text.substr(0, dash), SIZE_MAX);
    const std::size_t last = dash == std::string::npos ? first : count_argument(text.substr(dash + 1), SIZE_MAX);
    if (last < first) fail<UsageError>("the range {} runs backwards", text);
    for (std::size_t number = first; number <= last; ++number) {
        if (dash != std::string::npos && number < index.state().next_number && !index.try_to_find(number)) continue;
        index.find(number);
        numbers.push_back(number);
    }
}

/// Appends the number of every series that has one of these ids.
void append_owners(const std::vector<std::string>& ids, const saved::Snapshot& index,
                   std::vector<std::size_t>& numbers) {
    const std::set<std::string_view> wanted(ids.begin(), ids.end());
    std::set<std::string_view> missing = wanted;
    index.for_each_segment(false, [&](const saved::Segment& segment, std::span<const std::uint32_t> positions) {
        for (const std::uint32_t position : positions) {
            const std::string_view id = segment.id(position);
            if (id.empty() || !wanted.contains(id)) continue;
            numbers.push_back(segment.number(position));
            missing.erase(id);
        }
        return true;
    });
    if (!missing.empty()) fail<UsageError>("{}: has no series with the id '{}'", index.name(), *missing.begin());
}

struct IndexJob {
    std::filesystem::path path;
    std::filesystem::path output;
    std::filesystem::path added;
    std::vector<std::string> ranges;
    std::vector<std::string> ids;
    bool compact = false;
    bool overwrite = false;
    Options options;
    FeatureOptions features;
    DataOptions data;
    Table table;

    std::shared_ptr<const saved::Snapshot> index;
    std::vector<double> stored_weights;

    void declare(Arguments& arguments) {
        const auto read_path = [this](const std::string& text) {
            // Whether the file is an input or an output is not yet known.
            const ReadingOwnOutput undecided;
            index = adopt_settings(path = text, options, features);
            stored_weights = std::exchange(options.weights, {});
        };
        arguments.add("REFERENCES", read_path, "The series to index, or the index to change").required();
        arguments.output("-o,--output", output, "Write a new index to this file").shown_as("FILE");
        arguments.flag("--overwrite", overwrite, "Let -o replace a file that exists");
        arguments.value("--add", added, "Add these series to the index").shown_as("DATA");
        arguments.value("--remove", ranges, "Remove the series with these numbers, as 7,100-199")
            .comma_separated()
            .shown_as("NUMBERS");
        arguments.value("--remove-id", ids, "Remove the series with this id; it may be repeated").shown_as("ID");
        arguments.flag("--compact", compact, "Write the index anew, to free the space of removed series");
        features.declare(arguments);
        declare_distance_options(arguments, options);
        data.declare(arguments);
        table.declare(arguments);
    }

    void run() {
        const bool removes = !ranges.empty() || !ids.empty();
        if (!output.empty() + !added.empty() + removes + compact != 1)
            fail<UsageError>("give one of -o FILE, --add, --remove and --compact (see --help)");
        if (options.weights.empty()) inherit_weights();
        if (output.empty()) open_to_change();
        const IndexChange change = !output.empty()
                                       ? save_index(output, path, settings(), data.for_one_input(), overwrite)
                                   : !added.empty() ? add_to_index(store::file_of(*index), added, data.for_one_input())
                                   : removes        ? remove()
                                                    : compact_index(path, ProgressLine("compacting"));
        table.add({"series", "added", "first_added", "removed", "bytes"});
        table.add({change.series, change.added, change.added > 0 ? Cell(change.first_added) : Cell(""), change.removed,
                   change.bytes});
        table.finish();
    }

    IndexSettings settings() const { return {features.features(), options}; }

    void inherit_weights() {
        if (!stored_weights.empty() && !output.empty() && !store::keeps_channels(*index, data.for_one_input().channels))
            fail<UsageError>("{}: its weights are for its own channels; with others, give --weights too",
                             path.string());
        options.weights = stored_weights;
    }

    void open_to_change() {
        // Opening it says why it is no index.
        if (!index) index = std::make_shared<const saved::Snapshot>(path);
        note_output(path);
        put_files_first();
        if (store::texts_of(settings()) != store::texts_of(store::stored_settings(*index)))
            fail<UsageError>("{}: its features and options cannot be changed; -o makes another index", path.string());
    }

    IndexChange remove() const {
        std::vector<std::size_t> numbers;
        for (const std::string& range : ranges) append_range(range, *index, numbers);
        if (!ids.empty()) append_owners(ids, *index, numbers);
        return remove_from_index(store::file_of(*index), numbers);
    }
};

}  // namespace

Command index_command() {
    return {"index", "Save references in a file that opens at once, or add to it and remove from it",
            declare_job<IndexJob>};
}

}  // namespace sketchwarp::cli
