// The one door for outputs. Nothing that is written here replaces an input of the command: see file_roles.hpp.
// Every failure throws an Error that names the file.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

namespace sketchwarp {

/// A file that appears whole at `commit`, or not at all. Until then its draft has no name, so nobody else can read it,
/// an earlier file is untouched, and a kill leaves nothing behind. It takes the permissions of the file that it
/// replaces, missing folders are made, and a link stays a link. A device or a pipe is written directly.
class AtomicFile {
public:
    explicit AtomicFile(std::filesystem::path path);

    void write(std::string_view bytes);
    /// In place of `write`, for a writer that goes back in its file. Throws for a device or a pipe.
    int descriptor() const;
    void commit() { commit_as_copy_of(place_); }
    /// Takes the permissions of `original`, if that exists.
    void commit_as_copy_of(const std::filesystem::path& original);

private:
    using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

    void open_draft();
    bool link_draft() const;
    void copy_draft(const std::filesystem::path& original) const;
    void require(bool succeeded) const;

    std::filesystem::path path_;
    /// The resolved path; empty for what is written directly.
    std::filesystem::path place_;
    Stream file_{nullptr, std::fclose};
};

/// Writes a whole file through an AtomicFile.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Adds to a log that grows too often to be written anew each time. If that fails, the file is left as it was.
void append_to_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace sketchwarp
