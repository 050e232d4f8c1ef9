#include "io/series/file_names.hpp"

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "core/text.hpp"

namespace sketchwarp {
namespace {

namespace fs = std::filesystem;
using Words = std::initializer_list<std::string_view>;

fs::path unpacked_name(const fs::path& path) {
    return lower_case(path.extension().string()) == ".gz" ? path.stem() : path.filename();
}

std::string data_stem(const fs::path& path) { return unpacked_name(path).stem().string(); }

bool name_has_word(const fs::path& path, Words words) {
    std::string name = ' ' + lower_case(path.filename().string()) + ' ';
    std::ranges::replace_if(
        name, [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
    return std::ranges::any_of(
        words, [&](std::string_view word) { return name.find(' ' + std::string(word) + ' ') != std::string::npos; });
}

}  // namespace

std::string data_extension(const fs::path& path) { return lower_case(unpacked_name(path).extension().string()); }

bool has_ucr_name(const fs::path& path) {
    const std::string stem = data_stem(path);
    return stem.ends_with("_TRAIN") || stem.ends_with("_TEST");
}

std::string label_from_name(const fs::path& path) {
    if (path == "-" || path.string().starts_with("/dev/")) return {};
    std::string stem = data_stem(path);
    for (const std::string_view prefix : {"full_simplified_", "full_raw_", "full_binary_"}) {
        if (stem.starts_with(prefix)) return stem.substr(prefix.size());
    }
    return stem;
}

fs::path labels_file_of(const fs::path& array) { return array.parent_path() / (data_stem(array) + ".labels.txt"); }

Split split_of(const fs::path& path) {
    if (name_has_word(path, {"test", "tests", "testing", "testset", "tes"})) return Split::test;
    if (name_has_word(path, {"train", "training", "trainset", "trainingset", "trainingsetverylarge", "tra"})) {
        return Split::training;
    }
    return Split::neither;
}

bool has_data_name(const fs::path& path) {
    if (name_has_word(path, {"readme", "license", "licence"}) && data_extension(path) == ".txt" &&
        data_stem(path).find(' ') == std::string::npos)
        return false;
    const Words extensions{".ndjson", ".jsonl", ".bin", ".tsv", ".csv",  ".txt", ".dat",
                           ".data",   ".tra",   ".tes", ".ts",  ".arff", ".npy"};
    const std::string extension = data_extension(path);
    return extension.empty() ? has_ucr_name(path) : std::ranges::count(extensions, extension) > 0;
}

}  // namespace sketchwarp
