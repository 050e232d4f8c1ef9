#include "cli/references.hpp"

#include <fmt/ranges.h>
#include <unistd.h>

#include <csignal>
#include <tuple>

#include "cli/dtw_options.hpp"
#include "cli/terminal.hpp"
#include "io/series/reconcile.hpp"
#include "io/series/source.hpp"
#include "store/searcher.hpp"
#include "store/settings.hpp"

namespace sketchwarp::cli {
namespace {

/// A mapped page that has gone, or that the disk cannot give, raises SIGBUS.
void blame_lost_pages_on(const std::string& file) {
    static std::string message;
    message = fmt::format("sketchwarp: {}: was cut short, or its disk failed, while it was read\n", printable(file));
    std::signal(SIGBUS, [](int) {
        std::ignore = write(STDERR_FILENO, message.data(), message.size());
        _exit(1);
    });
}

}  // namespace

void require_own_channels(const saved::Snapshot& index, const ReadOptions& options) {
    if (store::keeps_channels(index, options.channels)) return;
    fail<UsageError>(
        "{}: is searched in the channels {}, in that order; for others, build another index with "
        "`sketchwarp index DATA -o NEW --channels {}`",
        index.name(), fmt::join(store::channels_of(index), ","), fmt::join(options.channels, ","));
}

void require_labels(const saved::Snapshot& index) {
    if (index.outline().unlabelled == 0) return;
    index.for_each_segment(false, [&](const saved::Segment& segment, std::span<const std::uint32_t> positions) {
        for (const std::uint32_t position : positions) {
            if (index.label(segment, position).empty())
                fail("reference {} has no label, so it cannot vote", segment.number(position));
        }
        return true;
    });
}

std::shared_ptr<const saved::Snapshot> adopt_settings(const std::filesystem::path& path, Options& options,
                                                      FeatureOptions& features) {
    if (!saved::is_saved_index(path)) return nullptr;
    auto index = std::make_shared<const saved::Snapshot>(path);
    blame_lost_pages_on(index->name());
    IndexSettings stored = store::stored_settings(*index);
    options = std::move(stored.options);
    features.set(std::move(stored.features));
    return index;
}

void note_computed_features(const saved::Snapshot& index, const Features& features) {
    if (features.is_raw() || store::holds_features(index, features)) return;
    note(fmt::format("{}: does not hold the features {}, so they are computed from its points, which is slower",
                     index.name(), features.text()));
}

void SearchInputs::declare_paths(Arguments& arguments, const std::string& references_help,
                                 const std::string& queries_name, const std::string& queries_help) {
    const auto read_references = [this](const std::string& text) {
        Arguments::read_into(references_path_, text);
        index_ = adopt_settings(references_path_, options_, features_);
    };
    arguments.add("REFERENCES", read_references, references_help).required();
    arguments.value(queries_name, queries_path_, queries_help).required();
}

void SearchInputs::declare_options(Arguments& arguments) {
    declare_dtw_options(arguments, options_);
    features_.declare(arguments);
    data_.declare(arguments);
}

void SearchInputs::read(Shard shard, bool to_vote) {
    if (index_) return read_against_index(to_vote);
    pair_ = data_.read(references_path_, queries_path_, features_, to_vote, shard);
    if (to_vote) sketchwarp::require_labels(pair_.references, shard);
}

void SearchInputs::read_against_index(bool to_vote) {
    auto [for_references, for_queries] = data_.for_two_inputs(references_path_, queries_path_);
    check_options(for_references);
    require_own_channels(*index_, for_references);
    if (for_references.channels.empty()) for_references.channels = index_->description().chosen_channels;
    if (for_queries.channels.empty()) for_queries.channels = for_references.channels;
    if (for_references.limit) index_ = std::make_shared<const saved::Snapshot>(references_path_, for_references.limit);
    Input references = index_->outline();
    // Channels that the user named apart for each input are paired as they were given.
    if (for_references.channels != for_queries.channels) references.channels.clear();
    for_queries.takes_features = true;
    Input queries = read_reconciled(queries_path_, for_queries, references, features_.comparison(to_vote));
    features_.adopt(queries.features, queries.name, true);
    if (references.classes != index_->outline().classes) renaming_ = course_names(index_->outline().classes);
    const bool is_numbered =
        has_course_numbers(references) && std::ranges::all_of(references.classes, is_numeric_label);
    pair_ = {std::move(references.dataset), std::move(queries.dataset), is_numbered, {}, std::move(queries.ids)};
    pair_.has_one_reference_per_class = index_->outline().classes.size() == index_->size();
    if (to_vote) require_labels(*index_);
}

void SearchInputs::keep_one_query(std::size_t number) {
    pair_.queries = select_series(pair_.queries, number, queries_path_);
    first_query_ = number;
}

std::optional<Findings> SearchInputs::search(std::size_t k, const Transport& ranks) {
    const Operands operands = features_.prepare(pair_.references, pair_.queries, options_);
    options_ = operands.options;
    if (index_) return search_index(operands.queries, k, ranks);
    return search_shards({operands.references, operands.queries, options_, k, first_query_}, ranks,
                         ProgressLine("searching"));
}

std::optional<Findings> SearchInputs::search_index(const Dataset& queries, std::size_t k, const Transport& ranks) {
    note_computed_features(*index_, features());
    const store::Searcher searcher(index_, {features(), options_}, ranks.shard());
    Findings own{.result = searcher.search_sums(queries, k, ProgressLine("searching")),
                 .references = ranks.shard().index == 0 ? index_->size() : 0,
                 .edition = index_->state().previous.checksum};
    own.classes = index_->classes(own.result.neighbours, renaming_);
    return merge_shards(std::move(own), {pair_.references, queries, options_, k, first_query_}, ranks);
}

bool SearchInputs::references_have_ids() const { return index_ ? index_->has_ids() : !pair_.reference_ids.empty(); }

std::string SearchInputs::reference_id(std::size_t number) const {
    return index_ ? std::string(index_->id(number)) : pair_.reference_ids[number];
}

plots::FetchReference SearchInputs::name_classes_and_fetch() {
    const auto labels = pair_.references.labels();
    if (pair_.has_course_numbers)
        renaming_ = course_names(index_ ? index_->outline().classes : std::set(labels.begin(), labels.end()));
    name_course_classes(pair_);
    return [this](std::size_t number) {
        Dataset one = index_ ? index_->select({&number, 1}) : pair_.references.select({&number, 1});
        one.set_label(0, shown_label(one.label(0)));
        return one;
    };
}

}  // namespace sketchwarp::cli
