// From a path to an Input: which files to read, and with which reader.
#include "sketchwarp/read.hpp"

#include <algorithm>
#include <array>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "io/series/file_names.hpp"
#include "io/series/readers.hpp"
#include "io/series/reconcile.hpp"

namespace sketchwarp {
namespace {

namespace fs = std::filesystem;

void check_options(const ReadOptions& options) {
    if (options.limit == 0U) fail<UsageError>("the limit must be at least 1");
    if (options.dimensions == 0U || options.dimensions > max_series_values) {
        fail<UsageError>("the dimensions must be from 1 to {}", max_series_values);
    }
    if (options.shard.index >= options.shard.count) {
        fail<UsageError>("there is no shard {} among {}", options.shard.index, options.shard.count);
    }
}

/// Reads the file, and returns the name of its format.
std::string_view read_text(InputFile& file, Collector& collector) {
    LineReader lines(file);
    if (starts_like_course(lines)) return read_course(lines, collector), "course";
    return read_table(lines, collector), "table";
}

void refuse_mixed_splits(const fs::path& folder, const std::vector<fs::path>& files) {
    const auto training = std::ranges::find(files, Split::training, split_of);
    const auto test = std::ranges::find(files, Split::test, split_of);
    if (training == files.end() || test == files.end()) return;
    fail("{}: holds both a training split ({}) and a test split ({}); name one file", folder.string(),
         training->filename().string(), test->filename().string());
}

std::vector<fs::path> data_files(const fs::path& folder, const Notes& notes) {
    std::vector<fs::path> files;
    std::vector<fs::path> others;
    for (const fs::path& path : list_folder(folder)) {
        if (path.filename().string().ends_with(".labels.txt")) continue;
        (has_data_name(path) && !fs::is_directory(path) ? files : others).push_back(path);
    }
    if (files.empty()) fail("{}: the folder holds no data files", folder.string());
    refuse_mixed_splits(folder, files);
    if (notes && !others.empty()) {
        const std::string more = others.size() > 1 ? fmt::format(" and {} more", others.size() - 1) : "";
        notes(fmt::format("{}: skipped {}{}: not data", folder.string(), others[0].filename().string(), more));
    }
    return files;
}

}  // namespace

LabelColumn parse_label_column(std::string_view name) {
    constexpr std::array<std::string_view, 3> names{"first", "last", "none"};
    return static_cast<LabelColumn>(find_name("label column", name, names));
}

Missing parse_missing(std::string_view name) {
    constexpr std::array<std::string_view, 2> names{"refuse", "interpolate"};
    return static_cast<Missing>(find_name("treatment of missing values", name, names));
}

void read_series_file(InputFile& file, const fs::path& path, const ReadOptions& options, Input& input) {
    if (file.peek(1).empty()) fail("{}: the file is empty", file.name());
    Collector collector(input, options, path, file.name());
    collector.finish(read_text(file, collector));
}

Input read_input(const fs::path& path, const ReadOptions& options) {
    check_options(options);
    std::error_code ignored;  // Opening the file reports the cause.
    const bool is_folder = path != "-" && fs::is_directory(path, ignored);
    Input input;
    for (const fs::path& source : is_folder ? data_files(path, options.notes) : std::vector{path}) {
        InputFile file(source);
        input.name = is_folder ? path.string() : file.name();
        read_series_file(file, source, options, input);
    }
    settle_classes(input, options.notes);
    return input;
}

}  // namespace sketchwarp
