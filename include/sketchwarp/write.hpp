// Writes sketches and time series to files that `read_dataset` reads back the same.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "sketchwarp/read.hpp"

namespace sketchwarp {

enum class DataFormat { course, ndjson, tsv, ts, npy, csv };

/// Throws UsageError for an unknown name.
DataFormat parse_data_format(std::string_view name);

/// The format of a file named *.txt, *.ndjson or *.jsonl, *.tsv, *.csv, *.ts or *.npy. Throws UsageError for another
/// name.
DataFormat data_format_of(const std::filesystem::path& path);

struct WriteOptions {
    /// By default the file's extension says.
    std::optional<DataFormat> format{};
    /// Allows what is otherwise refused: dropping strokes, times, ids or the name of features, rounding coordinates and
    /// respelling labels.
    bool lossy = false;
    Notes notes{};
    /// If the series are centres, the features that they are of, or "raw". Only a .ts records it.
    std::optional<std::string> centres_of{};
};

/// The file appears whole or not at all, with the permissions of any that it replaces. The labels of data.npy go into
/// data.labels.txt. Throws Error, before it writes anything, if the format cannot hold the data.
void write_dataset(const Dataset& dataset, const std::filesystem::path& path, const WriteOptions& options = {});

/// Throws UsageError if writing `to` would replace the data argument `from`, its labels or a data file in that folder,
/// or would add one there. Files are known by identity, however their paths are spelled.
void refuse_to_replace_input(const std::filesystem::path& from, const std::filesystem::path& to);

/// Reads one file or folder and writes it as another file, which must not be part of the input.
/// The course's classes are written to ndjson by name.
void convert(const std::filesystem::path& from, const std::filesystem::path& to, const ReadOptions& read_options = {},
             const WriteOptions& write_options = {});

}  // namespace sketchwarp
