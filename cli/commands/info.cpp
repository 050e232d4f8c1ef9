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
    const auto bytes = [&](std::size_t index) {
        const std::span<const double> values = dataset[index].values;
        return std::string_view(reinterpret_cast<const char*>(values.data()), values.size_bytes());
    };
    // A hash of the first points tells nearly all series apart, and only the others are read whole.
    constexpr std::size_t hashed_bytes = 64;
    std::vector<std::pair<std::size_t, std::size_t>> hashes(dataset.size());
    for (std::size_t i = 0; i < dataset.size(); ++i) {
        hashes[i] = {std::hash<std::string_view>()(bytes(i).substr(0, hashed_bytes)), i};
    }
    std::ranges::sort(hashes);

    Duplicates duplicates;
    std::unordered_map<std::string_view, std::size_t> first_with;
    for (std::size_t i = 0; i < hashes.size(); ++i) {
        const auto [hash, index] = hashes[i];
        const bool shared =
            (i > 0 && hashes[i - 1].first == hash) || (i + 1 < hashes.size() && hashes[i + 1].first == hash);
        if (!shared) continue;
        const auto [first, is_new] = first_with.try_emplace(bytes(index), index);
        if (is_new) continue;
        ++duplicates.all;
        if (dataset.label(first->second) != dataset.label(index)) ++duplicates.relabelled;
    }
    return duplicates;
}

/// One value for each dimension.
struct Ranges {
    std::vector<double> lowest;
    std::vector<double> highest;
};

Ranges find_ranges(const Dataset& dataset) {
    // Many points side by side, so that the inner loop is vectorised.
    constexpr std::size_t points_at_once = 64;
    const std::span<const double> values = dataset.values();
    const std::size_t dimensions = dataset.dimensions();
    const std::size_t width = std::min(points_at_once * dimensions, values.size());
    std::vector<double> lowest(values.begin(), values.begin() + width);
    std::vector<double> highest = lowest;
    for (std::size_t first = 0; first < values.size(); first += width) {
        const std::size_t count = std::min(width, values.size() - first);
#pragma omp simd
        for (std::size_t i = 0; i < count; ++i) {
            const double value = values[first + i];
            lowest[i] = value < lowest[i] ? value : lowest[i];
            highest[i] = value > highest[i] ? value : highest[i];
        }
    }
    for (std::size_t i = dimensions; i < width; ++i) {
        lowest[i % dimensions] = std::min(lowest[i % dimensions], lowest[i]);
        highest[i % dimensions] = std::max(highest[i % dimensions], highest[i]);
    }
    lowest.resize(dimensions);
    highest.resize(dimensions);
    return {lowest, highest};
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
        for (std::size_t d = 0; d < input.channels.size(); ++d)
            table.add({fmt::format("channel {}", d), input.channels[d].name});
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
        const auto at_rank = [&](std::size_t rank) {
            std::ranges::nth_element(lengths, lengths.begin() + rank);
            return lengths[rank];
        };
        const std::size_t middle_two = at_rank((lengths.size() - 1) / 2) + at_rank(lengths.size() / 2);
        table.add({"shortest length", std::ranges::min(lengths)});
        table.add({"median length", static_cast<double>(middle_two) / 2});
        table.add({"longest length", std::ranges::max(lengths)});
    }

    void add_ranges(const Dataset& dataset) {
        const std::size_t dimensions = dataset.dimensions();
        const Ranges ranges = find_ranges(dataset);
        for (std::size_t d = 0; d < dimensions; ++d) {
            std::string name = dimensions == 1 ? "value" : fmt::format("in dimension {}", d);
            if (dataset.kind() == Dataset::Kind::sketches) name = d == 0 ? 'x' : 'y';
            table.add({"lowest " + name, ranges.lowest[d]});
            table.add({"highest " + name, ranges.highest[d]});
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
