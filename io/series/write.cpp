#include "sketchwarp/write.hpp"

#include <array>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "io/file_roles.hpp"
#include "io/series/file_names.hpp"
#include "io/series/reconcile.hpp"
#include "io/series/writers.hpp"

namespace sketchwarp {
namespace {

namespace fs = std::filesystem;

// In the order of DataFormat.
constexpr std::array<std::string_view, 6> format_names{"course", "ndjson", "tsv", "ts", "npy", "csv"};
constexpr std::array writers{write_course, write_ndjson, write_tsv, write_ts, write_npy, write_csv};

DataFormat chosen_format(const fs::path& path, const WriteOptions& options) {
    return options.format ? *options.format : data_format_of(path);
}

}  // namespace

void Destination::refuse(std::string_view cause) const { fail("{}: not written: {}", path.string(), cause); }

void Destination::lose(std::string_view what) const {
    if (!options.lossy) refuse(fmt::format("it would lose {} (--lossy allows that)", what));
    note(fmt::format("loses {}", what));
}

void Destination::note(std::string_view text) const {
    if (options.notes) options.notes(fmt::format("{}: {}", path.string(), text));
}

DataFormat parse_data_format(std::string_view name) {
    return static_cast<DataFormat>(find_name("format", name, format_names));
}

DataFormat data_format_of(const fs::path& path) {
    const std::string extension = lower_case(path.extension().string());
    if (extension == ".txt") return DataFormat::course;
    if (extension == ".ndjson" || extension == ".jsonl") return DataFormat::ndjson;
    if (extension == ".tsv" || extension == ".csv" || extension == ".ts" || extension == ".npy")
        return parse_data_format(extension.substr(1));
    fail<UsageError>("{}: name the file *.txt (the course format), *.ndjson, *.tsv, *.csv, *.ts or *.npy",
                     path.string());
}

void write_dataset(const Dataset& dataset, const fs::path& path, const WriteOptions& options) {
    const Destination destination{path, options};
    if (dataset.empty()) destination.refuse("there are no series");
    const DataFormat format = chosen_format(path, options);
    if (format != DataFormat::ts && options.centres_of.value_or("raw") != "raw")
        destination.lose(fmt::format("the record of the features {}, which only a .ts holds", *options.centres_of));
    writers[static_cast<std::size_t>(format)](dataset, destination);
}

void refuse_to_replace_input(const fs::path& from, const fs::path& to) {
    FileRoles roles;
    roles.add_output(to);
    roles.add_input(from);
    if (data_extension(from) == ".npy") roles.add_input(labels_file_of(from));
    std::error_code absent;
    if (from != "-" && fs::is_directory(from, absent)) roles.add_input_folder(from, has_data_name);
}

void convert(const fs::path& from, const fs::path& to, const ReadOptions& read_options,
             const WriteOptions& write_options) {
    const DataFormat format = chosen_format(to, write_options);
    refuse_to_replace_input(from, to);
    if (format == DataFormat::npy) refuse_to_replace_input(from, labels_file_of(to));
    ReadOptions reading = read_options;
    reading.takes_features = true;
    Input input = read_input(from, reading);
    if (input.had_times || input.had_id_column) {
        const char* const times = input.had_times ? "the times of the points" : "";
        const char* const ids = input.had_id_column ? "the ids of the series" : "";
        Destination{to, write_options}.lose(
            fmt::format("{}{}{}", times, input.had_times && input.had_id_column ? " and " : "", ids));
    }
    if (format == DataFormat::ndjson) name_course_classes(input);
    WriteOptions writing = write_options;
    if (input.are_centres) writing.centres_of = input.features;
    write_dataset(input.dataset, to, writing);
}

}  // namespace sketchwarp
