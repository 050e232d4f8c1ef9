// From a path to an Input: which files to read, and with which reader.
#include "sketchwarp/read.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "io/saved/catalogue.hpp"
#include "io/series/file_names.hpp"
#include "io/series/pairing.hpp"
#include "io/series/readers.hpp"
#include "io/series/reconcile.hpp"
#include "io/series/source.hpp"
#include "sketchwarp/labels.hpp"

namespace sketchwarp {
namespace {

namespace fs = std::filesystem;

template <class Bytes>
struct Format {
    std::string_view name;
    void (*read)(Bytes&, Collector&);

    void read_into(Collector& collector, Bytes& bytes) const {
        read(bytes, collector);
        collector.finish(name);
    }
};

std::optional<Format<InputFile>> binary_format(InputFile& file, const fs::path& path) {
    if (file.peek(saved::index_magic.size()) == saved::index_magic) return {{"index", read_saved}};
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

}  // namespace

std::vector<fs::path> data_files(const fs::path& folder, const Notes& notes) {
    std::vector<fs::path> files;
    std::vector<fs::path> others;
    for (const fs::path& path : list_folder(folder, has_data_name)) {
        if (path.filename().string().ends_with(".labels.txt")) continue;
        (has_data_name(path) && !fs::is_directory(path) && !is_prose(path) ? files : others).push_back(path);
    }
    if (files.empty()) fail("{}: the folder holds no data files (its subfolders are not read)", folder.string());
    refuse_mixed_splits(folder, files);
    if (notes && !others.empty()) {
        const std::string more = others.size() > 1 ? fmt::format(" and {} more", others.size() - 1) : "";
        notes(fmt::format("{}: skipped {}{}: not data", folder.string(), others[0].filename().string(), more));
    }
    return files;
}

namespace {

/// A table in a folder that is one series, and has no id, goes by the name of its file.
void read_folder(const fs::path& folder, const ReadOptions& options, Input& input) {
    input.name = folder.string();
    for (const fs::path& path : data_files(folder, options.notes)) {
        const std::size_t before = input.series;
        InputFile file(path);
        read_series_file(file, path, options, input);
        if (input.series != before + 1 || !input.formats.contains("table")) continue;
        input.ids.resize(input.series);
        if (input.ids.back().empty()) input.ids.back() = path.filename().string();
    }
}

void read_frames(const std::vector<Frame>& frames, const ReadOptions& options, Input& input) {
    input.name = frames.at(0).name;
    for (const Frame& frame : frames) {
        Collector collector(input, options, "-", frame.name);
        read_frame(frame, collector);
        collector.finish("frame");
    }
}

/// Leaves the channels that are constant, as they may vary in another input.
Input read_unpaired(const DataSource& source, const ReadOptions& options, std::vector<std::string> columns) {
    check_options(options);
    Input input;
    input.columns = std::move(columns);
    const fs::path* const path = std::get_if<fs::path>(&source);
    std::error_code ignored;  // Opening the file reports the cause.
    if (path == nullptr) {
        read_frames(std::get<std::vector<Frame>>(source), options, input);
    } else if (*path != "-" && fs::is_directory(*path, ignored)) {
        read_folder(*path, options, input);
    } else {
        InputFile file(*path);
        input.name = file.name();
        read_series_file(file, *path, options, input);
    }
    const bool has_columns = input.formats.contains("table") || path == nullptr || !input.channels.empty();
    if (!has_columns) choose_numbered_channels(input, options.channels, options.are_shared);
    settle_classes(input, options.notes);
    return input;
}

}  // namespace

void note_columns(const Input& input, const Notes& notes) {
    std::vector<std::string> names;
    for (const Channel& channel : input.channels) names.push_back(channel.name);
    std::string text = names.empty() ? "" : "; channels: " + listed(names);
    for (const auto& [use, titles] : input.other_columns) text += fmt::format("; {}: {}", use, fmt::join(titles, ", "));
    const bool is_plain = input.formats.contains("frame") &&
                          input.other_columns.size() == input.other_columns.count(std::string(point_columns));
    if (notes && !text.empty() && !is_plain) notes(fmt::format("{}: {} series{}", input.name, input.series, text));
}

void read_series_file(InputFile& file, const fs::path& path, const ReadOptions& options, Input& input) {
    Collector collector(input, options, path, file.name());
    read_series_file(file, collector);
}

void read_series_file(InputFile& file, Collector& collector) {
    if (file.peek(1).empty()) fail("{}: the file is empty", file.name());
    const fs::path& path = collector.path();
    if (const auto format = binary_format(file, path)) return format->read_into(collector, file);
    refuse_containers(file);
    LineReader lines(file);
    text_format(lines, data_extension(path)).read_into(collector, lines);
}

Input read_source(const DataSource& source, const ReadOptions& options) {
    Input input = read_unpaired(source, options, {});
    drop_constant_channels(input);
    note_columns(input, options.notes);
    return input;
}

Input read_queries(const DataSource& source, const ReadOptions& options, Input references) {
    Input input = read_unpaired(source, options, references.columns);
    pair_channels(references, input, options.notes);
    note_columns(input, options.notes);
    return input;
}

Input read_reconciled(const DataSource& source, const ReadOptions& options, Input& references, Comparison comparison) {
    Input input = read_unpaired(source, options, references.columns);
    reconcile(references, input, comparison, options.notes);
    note_columns(input, options.notes);
    return input;
}

std::array<Input, 2> read_sources(const DataSource& references, const DataSource& queries,
                                  const std::array<ReadOptions, 2>& options, Comparison comparison) {
    std::array<Input, 2> inputs;
    inputs[0] = read_unpaired(references, options[0], {});
    inputs[1] = read_unpaired(queries, options[1], inputs[0].columns);
    // Channels that the user named for each input are paired as they were given.
    const bool are_paired = !options[0].channels.empty() && !options[1].channels.empty();
    std::array<std::vector<Channel>, 2> names;
    for (std::size_t i = 0; are_paired && i < inputs.size(); ++i) names[i].swap(inputs[i].channels);
    reconcile(inputs[0], inputs[1], comparison, options[1].notes);
    for (std::size_t i = 0; are_paired && i < inputs.size(); ++i) names[i].swap(inputs[i].channels);
    for (std::size_t i = 0; i < inputs.size(); ++i) note_columns(inputs[i], options[i].notes);
    return inputs;
}

Input read_input(const fs::path& path, const ReadOptions& options) { return read_source(path, options); }

DatasetPair read_pair(const fs::path& references, const fs::path& queries, const ReadOptions& reference_options,
                      const ReadOptions& query_options, Comparison comparison) {
    if (references == "-" && queries == "-") fail<UsageError>("only one input can be standard input");
    auto [first, second] = read_sources(references, queries, {reference_options, query_options}, comparison);
    const bool is_numbered = has_course_numbers(first) && std::ranges::all_of(first.classes, is_numeric_label);
    return {std::move(first.dataset),
            std::move(second.dataset),
            is_numbered,
            std::move(first.ids),
            std::move(second.ids),
            {first.features, second.features},
            first.classes.size() == first.series};
}

}  // namespace sketchwarp
