#pragma once

#include <filesystem>
#include <vector>

#include "cli/command.hpp"
#include "sketchwarp/read.hpp"

namespace sketchwarp::cli {

/// The options of every command that reads sketches or series. Notes go to standard error.
class DataOptions {
public:
    /// Declares --limit, --label-column, --dimensions and --missing.
    void declare(Arguments& arguments);

    /// For a command that has one data argument and compares nothing.
    ReadOptions for_one_input() const { return options_for(0, 1); }

    /// The one data argument of a command that compares its series with one another.
    Dataset read(const std::filesystem::path& path, Comparison comparison = {}) const;

    /// Two data arguments, reconciled. The shard applies to the references.
    DatasetPair read(const std::filesystem::path& references, const std::filesystem::path& queries,
                     Comparison comparison = {}, Shard shard = {}) const;

private:
    ReadOptions options_for(std::size_t input, std::size_t inputs) const;

    ReadOptions shared_;
    std::vector<LabelColumn> label_columns_;
};

}  // namespace sketchwarp::cli
