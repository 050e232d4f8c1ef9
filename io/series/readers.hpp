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

void read_table(LineReader& lines, Collector& collector);

/// Tells the file's format from its content and adds its series to the input. `path` is only looked at as a name.
void read_series_file(InputFile& file, const std::filesystem::path& path, const ReadOptions& options, Input& input);

}  // namespace sketchwarp
