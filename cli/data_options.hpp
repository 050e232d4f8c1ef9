#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/feature_options.hpp"
#include "sketchwarp/read.hpp"

namespace sketchwarp::cli {

/// The options of every command that reads sketches or series. Notes go to standard error.
class DataOptions {
public:
    /// Declares --limit, --dimensions and the `read_options`. Each of those is given once, or once for each input.
    void declare(Arguments& arguments);

    /// For a command that has one data argument and compares nothing.
    ReadOptions for_one_input() const;

    /// For each of two data arguments.
    std::array<ReadOptions, 2> for_two_inputs(const std::filesystem::path& references,
                                              const std::filesystem::path& queries) const;

    /// The one data argument of a command that compares its series with one another. Here and below, `features`
    /// adopts any that a file holds.
    Input read(const std::filesystem::path& path, FeatureOptions& features) const;

    /// Two data arguments, reconciled. The shard applies to the references.
    DatasetPair read(const std::filesystem::path& references, const std::filesystem::path& queries,
                     FeatureOptions& features, bool scores_labels = false, Shard shard = {}) const;

private:
    void require_at_most(std::size_t inputs) const;

    ReadOptions shared_;
    std::map<const ReadOption*, std::vector<std::string>> values_;
};

}  // namespace sketchwarp::cli
