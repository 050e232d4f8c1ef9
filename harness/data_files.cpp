#include "harness/data_files.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "io/input_file.hpp"
#include "io/series/file_names.hpp"
#include "sketchwarp/features.hpp"

namespace sketchwarp::harness {
namespace {

namespace fs = std::filesystem;

Comparison comparison_of(const Point& point) { return {!Features::parse(point.text("features")).normalises(), true}; }

/// The values that decide what `read_files` returns.
Names reading_key(const Point& point) {
    Names key = point.texts({"dimensions", "limit"});
    key.push_back(std::to_string(comparison_of(point).positions));
    for (const ReadOption& option : read_options()) key.push_back(point.text(option.name));
    for (const auto& [role, path] : point.files) key.push_back(path.string());
    return key;
}

bool is_labelled(const Dataset& data) {
    return !data.empty() && std::ranges::none_of(data.labels(), &std::string::empty);
}

std::size_t count_unpredictable(const DatasetPair& data) {
    const std::set<std::string_view> known(data.references.labels().begin(), data.references.labels().end());
    return std::ranges::count_if(data.queries.labels(),
                                 [&](const std::string& label) { return !label.empty() && !known.contains(label); });
}

/// Empty if the point's `dataset` can be read.
std::string fault_of_ucr_set(Point& point, Context& context) {
    try {
        find_ucr_files(point, context);
    } catch (const Error& error) {
        return error.what();
    }
    const DataShape& shape = shape_of_files(point, context);
    if (2 * shape.unpredictable_queries <= shape.queries) return shape.fault;
    return "most of its test labels are not among its training labels, as in a regression";
}

}  // namespace

fs::path collection_folder(const Context& context, const char* collection) {
    const fs::path inner = context.data_folder() / collection;
    return fs::is_directory(inner) ? inner : context.data_folder();
}

const DatasetPair& read_files(const Point& point, Context& context) {
    const fs::path& references = point.files.at("references");
    const fs::path queries = point.files.contains("queries") ? point.files.at("queries") : "";
    ReadOptions options{.notes = [&](std::string_view note) { context.remarks.emplace(note); }};
    if (point.has("dimensions")) options.dimensions = point.count("dimensions");
    if (point.has("limit")) options.limit = point.count("limit");
    for (const ReadOption& option : read_options()) {
        if (point.has(option.name)) option.set(options, point.text(option.name));
    }
    if (has_ucr_name(references) && (queries.empty() || has_ucr_name(queries))) options.label_column.reset();
    return context.remember("files", reading_key(point), [&] {
        if (!queries.empty()) {
            const auto [of_references, of_queries] = share_options(options, references, queries);
            return read_pair(references, queries, of_references, of_queries, comparison_of(point));
        }
        Input input = read_input(references, options);
        require_comparable(input, comparison_of(point));
        return DatasetPair{std::move(input.dataset), Dataset()};
    });
}

const DataShape& shape_of_files(const Point& point, Context& context) {
    return context.remember_each("shape", reading_key(point), [&]() -> DataShape {
        try {
            const DatasetPair& data = read_files(point, context);
            return {.references = data.references.size(),
                    .queries = data.queries.size(),
                    .dimensions = data.references.dimensions(),
                    .references_have_labels = is_labelled(data.references),
                    .queries_have_labels = is_labelled(data.queries),
                    .unpredictable_queries = count_unpredictable(data)};
        } catch (const Error& error) {
            return {.fault = error.what()};
        }
    });
}

void find_ucr_files(Point& point, const Context& context) {
    const std::string& name = point.text("dataset");
    if (name.empty()) fail("the workload ucr needs a dataset, such as GunPoint, or \"all\"");
    const fs::path folder = collection_folder(context, "ucr") / name;
    std::error_code unreadable;
    if (!fs::is_directory(folder, unreadable))
        fail("there is no {}; name the folder of the UCR archive with --data", folder.string());
    for (const char* ending : {".tsv", ".ts", ".arff", ".txt", ".csv", ""}) {
        for (const char* packing : {"", ".gz"}) {
            const fs::path training = folder / fmt::format("{}_TRAIN{}{}", name, ending, packing);
            const fs::path test = folder / fmt::format("{}_TEST{}{}", name, ending, packing);
            if (!fs::exists(training, unreadable) || !fs::exists(test, unreadable)) continue;
            point.files = {{"references", training}, {"queries", test}};
            return;
        }
    }
    fail("{0} does not hold both {1}_TRAIN and {1}_TEST, as .tsv, .ts, .arff, .txt or .csv", folder.string(), name);
}

Names readable_ucr_sets(Point point, Context& context) {
    const fs::path archive = collection_folder(context, "ucr");
    if (!fs::is_directory(archive))
        fail("there is no {}; name the folder of the UCR archive with --data", archive.string());
    Names names;
    std::string last_fault = "name the folder of the UCR archive with --data";
    for (const fs::path& entry : list_folder(archive, [](const fs::path&) { return false; })) {
        if (std::error_code unreadable; fs::is_regular_file(entry, unreadable)) continue;
        point.set("dataset", entry.filename().string());
        if (const std::string fault = fault_of_ucr_set(point, context); fault.empty()) {
            names.push_back(point.text("dataset"));
        } else {
            context.left_out.insert(fmt::format("{} is left out: {}.", point.text("dataset"), fault));
            last_fault = fault;
        }
    }
    if (names.empty()) fail("{} has no data set that can be read; {}", archive.string(), last_fault);
    return names;
}

}  // namespace sketchwarp::harness
