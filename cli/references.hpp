// The references of search, classify and serve: read whole from data files, or left in a saved index.
#pragma once

#include "cli/data_options.hpp"
#include "cli/feature_options.hpp"
#include "plots/drawings/series.hpp"
#include "search/shards.hpp"

namespace sketchwarp::saved {
class Snapshot;
}

namespace sketchwarp::cli {

/// If the path is that of a saved index, opens it and makes its settings the defaults. Otherwise returns null.
std::shared_ptr<const saved::Snapshot> adopt_settings(const std::filesystem::path& path, Options& options,
                                                      FeatureOptions& features);

/// Throws UsageError if the options choose other channels than it has, or another order.
void require_own_channels(const saved::Snapshot& index, const ReadOptions& options);

/// Throws an Error that names a series without a label.
void require_labels(const saved::Snapshot& index);

/// Says so if a search of this index must compute the features.
void note_computed_features(const saved::Snapshot& index, const Features& features);

/// The references and the queries of a search, with all the options that say how to read and compare them.
class SearchInputs {
public:
    /// Declares the two arguments. They come before the options, which so overrule those of a saved index.
    void declare_paths(Arguments& arguments, const std::string& references_help, const std::string& queries_name,
                       const std::string& queries_help);
    void declare_options(Arguments& arguments);

    /// Reads and reconciles them. With `to_vote`, every reference must have a label.
    void read(Shard shard, bool to_vote);
    /// Throws UsageError if there is no such query.
    void keep_one_query(std::size_t number);

    /// As `search_shards`.
    std::optional<Findings> search(std::size_t k, const Transport& ranks);
    const Features& features() const { return features_.features(); }
    /// After a search, their cost is settled.
    const Options& options() const { return options_; }

    const Dataset& queries() const { return pair_.queries; }
    /// The number in its file of the first of `queries()`.
    std::size_t first_query() const { return first_query_; }
    /// None, or one for each query of the file.
    std::span<const std::string> query_ids() const { return pair_.query_ids; }
    bool has_one_reference_per_class() const { return pair_.has_one_reference_per_class; }
    bool references_have_ids() const;
    std::string reference_id(std::size_t number) const;

    /// For pictures, in one process. It gives the course's classes their names, in the queries too.
    plots::FetchReference name_classes_and_fetch();
    /// What a label of the findings is then called.
    std::string shown_label(const std::string& label) const { return renamed(label, renaming_); }

private:
    void read_against_index(bool to_vote);
    std::optional<Findings> search_index(const Dataset& queries, std::size_t k, const Transport& ranks);

    std::filesystem::path references_path_;
    std::filesystem::path queries_path_;
    Options options_;
    FeatureOptions features_;
    DataOptions data_;

    /// With an index, the pair has no references.
    std::shared_ptr<const saved::Snapshot> index_;
    DatasetPair pair_;
    /// From the references' labels to those that are shown.
    Renaming renaming_;
    std::size_t first_query_ = 0;
};

}  // namespace sketchwarp::cli
