// Reading from files or from data frames, by the same rules.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include "io/series/tables/frame.hpp"
#include "sketchwarp/read.hpp"

namespace sketchwarp {

/// Several frames are read as the files of a folder are.
using DataSource = std::variant<std::filesystem::path, std::vector<Frame>>;

/// Throws UsageError for options that make no sense.
void check_options(const ReadOptions& options);

/// In name order. Notes the others, and throws Error if there is none.
std::vector<std::filesystem::path> data_files(const std::filesystem::path& folder, const Notes& notes);

/// Says which channels are used, and what became of the other columns. A frame of nothing but values needs no word.
void note_columns(const Input& input, const Notes& notes);

/// As `read_input`.
Input read_source(const DataSource& source, const ReadOptions& options);

/// Reads queries for references that are already in use, so that their channels stay as they are.
Input read_queries(const DataSource& source, const ReadOptions& options, Input references);

/// Reads the second input of a pair whose first is known, as `read_pair` would. Either's classes may be renamed.
Input read_reconciled(const DataSource& source, const ReadOptions& options, Input& references, Comparison comparison);

/// As `read_pair`.
std::array<Input, 2> read_sources(const DataSource& references, const DataSource& queries,
                                  const std::array<ReadOptions, 2>& options, Comparison comparison);

}  // namespace sketchwarp
