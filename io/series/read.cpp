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

template <class Source>
struct Format {
    std::string_view name;
    void (*read)(Source&, Collector&);

    void read_into(Collector& collector, Source& source) const {
        read(source, collector);
        collector.finish(name);
    }
};

std::optional<Format<InputFile>> binary_format(InputFile& file, const fs::path& path) {
    if (file.peek(npy_magic.size()) == npy_magic) return {{"npy", read_npy}};
    if (starts_like_bin(file) || data_extension(path) == ".bin") return {{"bin", read_bin}};
    return std::nullopt;
}

void refuse_containers(InputFile& file) {
    constexpr std::size_t tar_magic_offset = 257;
    const std::string_view head = file.peek(tar_magic_offset + 5);
    if (head.starts_with('\x80') && head.find_first_of("\2\3\4\5") == 1) {
        fail("{}: is pickled, and could run code; save an array of numbers with numpy.save", file.name());
    }
    if (head.starts_with("PK\3\4")) {
        fail("{}: is a zip archive, as .npz and .xlsx are; unpack it, or save it as CSV", file.name());
    }
    if (head.size() > tar_magic_offset && head.substr(tar_magic_offset) == "ustar" &&
        head[tar_magic_offset - 1] == '\0') {
        fail("{}: is a tar archive; unpack it and name its folder", file.name());
    }
}

std::string first_line(LineReader& lines) {
    constexpr std::size_t enough = 16;
    const LineReader::Lookahead ahead(lines);
    return lower_case(lines.next_filled(ts_comment_marks).value_or("").substr(0, enough));
}

Format<LineReader> text_format(LineReader& lines, const std::string& extension) {
    const std::string start = first_line(lines);
    const bool opens_array = start.starts_with('[') && trim(start.substr(1)).find_first_not_of("{[") != 0;
    if (start.starts_with('{') || opens_array || extension == ".ndjson" || extension == ".jsonl")
        return {"ndjson", read_ndjson};
    if (start.starts_with("@relation") || start.starts_with("@attribute")) return {"arff", read_arff};
    if (start.starts_with('@')) return {"ts", read_ts};
    if (starts_like_course(lines)) return {"course", read_course};
    return {"table", read_table};
}

void refuse_mixed_splits(const fs::path& folder, const std::vector<fs::path>& files) {
    const auto training = std::ranges::find(files, Split::training, split_of);
    const auto test = std::ranges::find(files, Split::test, split_of);
    if (training == files.end() || test == files.end()) return;
    fail("{}: holds both a training split ({}) and a test split ({}); name one file", folder.string(),
         training->filename().string(), test->filename().string());
}

/// Whether a .txt holds words, as a list of classes or a description does, and not data.
bool is_prose(const fs::path& path) {
    constexpr std::size_t sample_bytes = 4096;
    if (data_extension(path) != ".txt") return false;
    InputFile file(path);
    const std::string sample = lower_case(file.peek(sample_bytes));
    const auto count_between = [&](char low, char high) {
        return std::ranges::count_if(sample, [=](char letter) { return letter >= low && letter <= high; });
    };
    return count_between('a', 'z') > 4 * count_between('0', '9') && sample.find_first_of("{@") == std::string::npos;
}

std::vector<fs::path> data_files(const fs::path& folder, const Notes& notes) {
    std::vector<fs::path> files;
    std::vector<fs::path> others;
    for (const fs::path& path : list_folder(folder, has_data_name)) {
        if (path.filename().string().ends_with(".labels.txt")) continue;
        (has_data_name(path) && !fs::is_directory(path) && !is_prose(path) ? files : others).push_back(path);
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
    if (const auto format = binary_format(file, path)) return format->read_into(collector, file);
    refuse_containers(file);
    LineReader lines(file);
    text_format(lines, data_extension(path)).read_into(collector, lines);
}

Input read_in_column_order(const fs::path& path, const ReadOptions& options, std::vector<std::string> columns) {
    check_options(options);
    std::error_code ignored;  // Opening the file reports the cause.
    const bool is_folder = path != "-" && fs::is_directory(path, ignored);
    Input input;
    input.columns = std::move(columns);
    for (const fs::path& source : is_folder ? data_files(path, options.notes) : std::vector{path}) {
        InputFile file(source);
        input.name = is_folder ? path.string() : file.name();
        read_series_file(file, source, options, input);
    }
    settle_classes(input, options.notes);
    return input;
}

Input read_input(const fs::path& path, const ReadOptions& options) { return read_in_column_order(path, options, {}); }

}  // namespace sketchwarp
