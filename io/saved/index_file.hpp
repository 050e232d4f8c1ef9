// The file of a saved index, as the operating system has it.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace sketchwarp::saved {

/// Whether the path names a plain file that starts as an index does. It never reads from a pipe.
bool is_saved_index(const std::filesystem::path& path);

using OpenFile = std::shared_ptr<std::FILE>;

/// Throws Error unless it is a plain file that can be opened so.
OpenFile open_index_file(const std::filesystem::path& path, bool to_change);

/// Fewer bytes where the file ends or cannot be read.
std::string read_at(std::FILE* file, std::size_t offset, std::size_t size);

/// All that the file has now, mapped for as long as the result lives.
std::shared_ptr<const std::string_view> map_whole(std::FILE* file, std::string_view name);

}  // namespace sketchwarp::saved
