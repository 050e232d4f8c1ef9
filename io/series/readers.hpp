// One reader a format. Each hands its records to the collector until the file ends or the collector is full.
#pragma once

#include <filesystem>

#include "io/input_file.hpp"
#include "io/line_reader.hpp"
#include "io/series/collector.hpp"

namespace sketchwarp {

/// Looks ahead, and leaves the lines unread.
bool starts_like_course(LineReader& lines);
void read_course(LineReader& lines, Collector& collector);

void read_ndjson(LineReader& lines, Collector& collector);

/// Leaves the bytes unread.
bool starts_like_bin(InputFile& file);
void read_bin(InputFile& file, Collector& collector);

void read_table(LineReader& lines, Collector& collector);

inline constexpr std::string_view ts_comment_marks = "#%";
/// Starts a line of a .ts header, and the features' text follows. To other programs it is a comment.
inline constexpr std::string_view ts_centres_comment = "# sketchwarp centres, of the features";
void read_ts(LineReader& lines, Collector& collector);

void read_arff(LineReader& lines, Collector& collector);

inline constexpr std::string_view npy_magic = "\x93NUMPY";
void read_npy(InputFile& file, Collector& collector);

namespace saved {
class Snapshot;
}
/// The file is only asked for its name: the collector's path is mapped.
void read_saved(InputFile& file, Collector& collector);
void read_snapshot(const saved::Snapshot& index, Collector& collector);

/// Tells the file's format from its content and adds its series to the input. `path` is only looked at as a name.
void read_series_file(InputFile& file, const std::filesystem::path& path, const ReadOptions& options, Input& input);
void read_series_file(InputFile& file, Collector& collector);

}  // namespace sketchwarp
