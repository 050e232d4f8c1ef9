// Where packages put OpenCV's models.
#include <cstdlib>
#include <set>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "sketchwarp/cascade_file.hpp"

namespace sketchwarp {

namespace fs = std::filesystem;

namespace {

std::vector<fs::path> cascade_folders() {
    std::vector<fs::path> prefixes;
    std::error_code unknown;
    const fs::path program = fs::read_symlink("/proc/self/exe", unknown);
    if (!unknown) prefixes.push_back(program.parent_path().parent_path());
    if (const char* conda = std::getenv("CONDA_PREFIX")) prefixes.emplace_back(conda);
    prefixes.insert(prefixes.end(), {"/usr/local", "/usr", "/opt/homebrew"});

    std::vector<fs::path> folders;
    if (const char* chosen = std::getenv("SKETCHWARP_CASCADES")) folders.emplace_back(chosen);
    for (const fs::path& prefix : prefixes) {
        for (const char* package : {"sketchwarp", "opencv4", "opencv5", "opencv", "OpenCV"}) {
            folders.push_back(prefix / "share" / package / "haarcascades");
        }
    }
    return folders;
}

/// "eye" for "haarcascade_eye.xml".
std::string short_name(std::string_view file_name) {
    constexpr std::string_view prefix = "haarcascade_";
    constexpr std::string_view ending = ".xml";
    if (file_name.starts_with(prefix)) file_name.remove_prefix(prefix.size());
    if (file_name.ends_with(ending)) file_name.remove_suffix(ending.size());
    return lower_case(file_name);
}

}  // namespace

fs::path find_cascade(std::string_view name) {
    std::error_code missing;
    fs::path given(name);
    if (given.has_parent_path() || (fs::exists(given, missing) && !fs::is_directory(given, missing))) return given;

    std::set<std::string> installed;
    for (const fs::path& folder : cascade_folders()) {
        for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing)) {
            if (entry.path().extension() != ".xml") continue;
            const std::string model = short_name(entry.path().filename().string());
            if (model == short_name(name)) return entry.path();
            installed.insert(model);
        }
    }
    if (installed.empty()) {
        fail(
            "{}: no such file, and no OpenCV models are installed: install the package opencv-data, or set "
            "SKETCHWARP_CASCADES to a folder of them",
            name);
    }
    const std::vector<std::string_view> names(installed.begin(), installed.end());
    fail("{}: no such file, and {}", name, unknown_name_message("installed cascade", short_name(name), names));
}

}  // namespace sketchwarp
