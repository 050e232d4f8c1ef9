#include <algorithm>
#include <unordered_map>

#include "cli/data_options.hpp"
#include "cli/table.hpp"
#include "core/fail.hpp"
#include "sketchwarp/labels.hpp"

namespace sketchwarp::cli {
namespace {

struct Duplicates {
    /// Series whose values equal those of an earlier one.
    std::size_t all = 0;
    /// Those of them whose label differs from that of the first.
    std::size_t relabelled = 0;
};

Duplicates count_duplicates(const Dataset& dataset) {
    Duplicates duplicates;
    std::unordered_map<std::string_view, std::size_t> first_with(dataset.size());
    for (std::size_t i = 0; i < dataset.size(); ++i) {
        const std::span<const double> values = dataset[i].values;
        const auto [first, is_new] =
            first_with.try_emplace({reinterpret_cast<const char*>(values.data()), values.size_bytes()}, i);
        if (is_new) continue;
        ++duplicates.all;
        if (dataset.label(first->second) != dataset.label(i)) ++duplicates.relabelled;
    }
    return duplicates;
}

std::string kind_of(const Input& input) {
    if (input.dataset.kind() == Dataset::Kind::series) return "time series";
    if (input.raw_drawings) return input.simplified_drawings ? "raw and simplified sketches" : "raw sketches";
    return "sketches";
}

struct InfoJob {
    std::filesystem::path path;
    DataOptions data;
    Table table;

    void declare(Arguments& arguments) {
        arguments.value("DATA", path, "A file, a folder, or - for standard input").required();
        data.declare(arguments);
        table.declare(arguments);
    }

    void run() {
        const Input input = read_input(path, data.for_one_input());
        table.add({"property", "value"});
        add_counts(input);
        add_lengths(input.dataset);
        add_ranges(input.dataset);
        const Duplicates duplicates = count_duplicates(input.dataset);
        table.add({"duplicates", duplicates.all});
        table.add({"duplicates with another label", duplicates.relabelled});
        add_classes(input);
        table.finish();
    }

    void add_counts(const Input& input) {
        std::string formats;
        for (const std::string& format : input.formats) formats += (formats.empty() ? "" : " + ") + format;
        table.add({"format", formats});
        table.add({"files", input.files});
        table.add({"kind", kind_of(input)});
        table.add({"series", input.series});
        table.add({"dimensions", input.dataset.dimensions()});
        table.add({"points", input.dataset.points()});
        if (input.dataset.kind() != Dataset::Kind::sketches) return;
        std::size_t strokes = 0;
        for (std::size_t i = 0; i < input.dataset.size(); ++i) {
            strokes += std::ranges::count(input.dataset.stroke_starts(i), 1);
        }
        table.add({"strokes", strokes});
    }

    void add_lengths(const Dataset& dataset) {
        std::vector<std::size_t> lengths(dataset.size());
        for (std::size_t i = 0; i < dataset.size(); ++i) lengths[i] = dataset.length(i);
        std::ranges::sort(lengths);
        const std::size_t middle_two = lengths[(lengths.size() - 1) / 2] + lengths[lengths.size() / 2];
        table.add({"shortest length", lengths.front()});
        table.add({"median length", static_cast<double>(middle_two) / 2});
        table.add({"longest length", lengths.back()});
    }

    void add_ranges(const Dataset& dataset) {
        const std::size_t dimensions = dataset.dimensions();
        const std::span<const double> values = dataset.values();
        std::vector<double> lowest(values.begin(), values.begin() + dimensions);
        std::vector<double> highest = lowest;
        for (std::size_t point = 0; point < values.size(); point += dimensions) {
            for (std::size_t d = 0; d < dimensions; ++d) {
                lowest[d] = std::min(lowest[d], values[point + d]);
                highest[d] = std::max(highest[d], values[point + d]);
            }
        }
        for (std::size_t d = 0; d < dimensions; ++d) {
            std::string name = dimensions == 1 ? "value" : fmt::format("in dimension {}", d);
            if (dataset.kind() == Dataset::Kind::sketches) name = d == 0 ? 'x' : 'y';
            table.add({"lowest " + name, lowest[d]});
            table.add({"highest " + name, highest[d]});
        }
    }

    void add_classes(const Input& input) {
        table.add({"unlabelled", input.unlabelled});
        table.add({"classes", input.classes.size()});
        const Classes classes = find_classes(input.dataset.labels());
        std::vector<std::size_t> sizes(classes.names.size());
        for (const std::size_t position : classes.of) ++sizes[position];
        for (std::size_t i = 0; i < sizes.size(); ++i) {
            if (!classes.names[i].empty()) table.add({"class " + classes.names[i], sizes[i]});
        }
    }
};

}  // namespace

Command info_command() {
    return {"info", "Say what a data file holds: format, counts, classes, lengths, ranges and duplicates",
            declare_job<InfoJob>};
}

}  // namespace sketchwarp::cli
