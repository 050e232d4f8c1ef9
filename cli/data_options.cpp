#include "cli/data_options.hpp"

#include <algorithm>

#include "cli/terminal.hpp"
#include "core/fail.hpp"
#include "store/settings.hpp"

namespace sketchwarp::cli {
namespace {

std::string flag_of(const ReadOption& option) {
    std::string flag = "--" + std::string(option.name);
    std::ranges::replace(flag, '_', '-');
    return flag;
}

/// The commands that read an index whole take only its points.
void note_unused_settings(const std::filesystem::path& path) {
    if (!saved::is_saved_index(path)) return;
    if (store::texts_of(store::stored_settings(saved::Snapshot(path))) != store::texts_of({}))
        note(fmt::format("{}: its points are read, but its features and options are not the defaults here",
                         path.string()));
}

}  // namespace

void DataOptions::declare(Arguments& arguments) {
    shared_.notes = note;
    arguments.value("--limit", shared_.limit, "Read only the first N series of each file").shown_as("N");
    arguments.value("--dimensions", shared_.dimensions, "Read each row as points of D interleaved coordinates")
        .shown_as("D");
    for (const ReadOption& option : read_options()) {
        const auto read = [this, &option](const std::string& value) {
            option.set(shared_, value);
            values_[&option].push_back(value);
        };
        const Argument argument =
            arguments.add_many(flag_of(option), read, std::string(option.help)).shown_as(std::string(option.values));
        if (option.name == "label_column") argument.comma_separated();
    }
}

ReadOptions DataOptions::for_one_input() const {
    require_at_most(1);
    return shared_;
}

Input DataOptions::read(const std::filesystem::path& path, FeatureOptions& features) const {
    note_unused_settings(path);
    ReadOptions options = for_one_input();
    options.takes_features = true;
    Input input = read_input(path, options);
    features.adopt(input.features, input.name);
    require_comparable(input, features.comparison());
    return input;
}

std::array<ReadOptions, 2> DataOptions::for_two_inputs(const std::filesystem::path& references,
                                                       const std::filesystem::path& queries) const {
    require_at_most(2);
    std::array<ReadOptions, 2> options = share_options(shared_, references, queries);
    for (const auto& [option, values] : values_) {
        for (std::size_t input = 0; values.size() == 2 && input < 2; ++input) {
            option->set(options[input], values[input]);
            if (option->name == "label_column") options[input].label_column_is_fallback = false;
            if (option->name == "channels") options[input].are_shared = false;
        }
    }
    return options;
}

DatasetPair DataOptions::read(const std::filesystem::path& references, const std::filesystem::path& queries,
                              FeatureOptions& features, bool scores_labels, Shard shard) const {
    std::array<ReadOptions, 2> options = for_two_inputs(references, queries);
    options[0].shard = shard;
    options[0].takes_features = options[1].takes_features = true;
    for (const auto& path : {references, queries}) note_unused_settings(path);
    DatasetPair pair = read_pair(references, queries, options[0], options[1], features.comparison(scores_labels));
    features.adopt(pair.features[0], references.string());
    features.adopt(pair.features[1], queries.string(), true);
    return pair;
}

void DataOptions::require_at_most(std::size_t inputs) const {
    for (const auto& [option, values] : values_) {
        if (values.size() > inputs)
            fail<UsageError>("{} has {} values; give one, or one for each input", flag_of(*option), values.size());
    }
}

}  // namespace sketchwarp::cli
