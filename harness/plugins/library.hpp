// From a user's file to code in this process.
#pragma once

#include <filesystem>
#include <string>

#include "sketchwarp/read.hpp"

namespace sketchwarp::harness {

/// A shared object. It stays loaded, as code that we do not know may have left threads or handlers behind.
struct Library {
    void* handle = nullptr;
    /// Of the file that the user named.
    std::string source_checksum;
    /// Of the shared object, which also follows the headers and the flags.
    std::string code_checksum;
    /// The compiler's name and version, and its flags. Empty if the user gave a shared object.
    std::string compiler{};
    std::string flags{};
};

/// Loads a shared object, or first compiles a C or C++ file with $CC and $CFLAGS, or $CXX and $CXXFLAGS. Each line that
/// the compiler prints is a note. Throws Error.
Library load_library(const std::filesystem::path& file, const Notes& notes);

}  // namespace sketchwarp::harness
