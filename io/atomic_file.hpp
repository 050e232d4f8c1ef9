#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace sketchwarp {

/// A file that appears whole at `commit`, or not at all; until then an earlier file of that name is untouched.
/// Missing folders are made. A device or a pipe is written directly. Every failure throws an Error that names the file.
class AtomicFile {
public:
    explicit AtomicFile(std::filesystem::path path);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    void write(std::string_view bytes);
    void commit();

private:
    [[noreturn]] void fail_with_errno() const;

    std::filesystem::path path_;
    std::filesystem::path draft_;
    std::FILE* file_ = nullptr;
};

/// Writes a whole file through an AtomicFile.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace sketchwarp
