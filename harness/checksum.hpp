#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace sketchwarp::harness {

/// A CRC-32.
class Checksum {
public:
    Checksum& add(std::string_view bytes);
    /// A file counts with the labels that may lie beside it, and a folder by the names and the content of its own
    /// files.
    Checksum& add_content(const std::filesystem::path& path);

    /// It starts with letters, which keep a spreadsheet from taking it for a number.
    std::string text() const;

private:
    Checksum& add_file(const std::filesystem::path& path);

    unsigned long sum_ = 0;
};

}  // namespace sketchwarp::harness
