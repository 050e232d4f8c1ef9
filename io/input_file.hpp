#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/file_roles.hpp"

namespace sketchwarp {

/// The bytes of a file, or of standard input for "-", unpacked if they are gzipped.
/// Every failure, a cut or damaged archive and a gzip bomb among them, throws an Error that names the file.
class InputFile {
public:
    explicit InputFile(const std::filesystem::path& path);
    /// Reads bytes that are already in memory, and must outlive this object.
    InputFile(std::string name, std::string_view bytes);
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;
    ~InputFile();

    /// For messages.
    const std::string& name() const { return name_; }

    /// The next bytes, without consuming them; fewer than `size` only at the end.
    std::string_view peek(std::size_t size);

    /// Returns the number of bytes read, which is less than `size` only at the end.
    std::size_t read(char* target, std::size_t size);

    /// Replaces `bytes` with the next `size`, or all that are left. Memory follows what is there, not what is asked
    /// for.
    void read(std::string& bytes, std::size_t size);

    /// How much of a file on disk has been read, from 0 to 1; NaN for anything else.
    double share_read() const;

private:
    struct Gzip;

    void detect_gzip();
    std::size_t read_stored(char* target, std::size_t size);
    std::size_t read_unpacked(char* target, std::size_t size);

    std::string name_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    std::string_view memory_;
    std::unique_ptr<Gzip> gzip_;
    std::string peeked_;
};

/// A whole InputFile. Throws Error if it has more than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// What a folder holds, in name order, without hidden files. Throws Error if it cannot be listed.
/// The files that `is_read` accepts, present or future, count as inputs: see file_roles.hpp.
std::vector<std::filesystem::path> list_folder(const std::filesystem::path& folder, NameFilter is_read);

}  // namespace sketchwarp
