// Where tests find real data and put scratch files.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace sketchwarp::testing {

/// A path below $SKETCHWARP_DATA. Without that variable the program ends with the status that CTest shows as skipped.
inline std::filesystem::path real_data(std::string_view relative) {
    const char* root = std::getenv("SKETCHWARP_DATA");
    if (root == nullptr || *root == '\0') {
        std::fputs("skipped: SKETCHWARP_DATA is not set\n", stderr);
        std::_Exit(77);
    }
    return std::filesystem::path(root) / relative;
}

/// A new folder that is removed with this object.
class ScratchFolder {
public:
    ScratchFolder() {
        std::string name = std::filesystem::temp_directory_path() / "sketchwarp-XXXXXX";
        if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
        path_ = name;
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() { std::filesystem::remove_all(path_); }

    const std::filesystem::path& path() const { return path_; }

    std::filesystem::path write(std::string_view name, std::string_view content) const {
        std::ofstream(path_ / name, std::ios::binary) << content;
        return path_ / name;
    }

private:
    std::filesystem::path path_;
};

}  // namespace sketchwarp::testing
