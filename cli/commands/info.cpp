#include <algorithm>
#include <unordered_map>

#include "cli/data_options.hpp"
#include "cli/table.hpp"
#include "core/fail.hpp"
#include "sketchwarp/labels.hpp"
#include "store/settings.hpp"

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
        ReadOptions options = data.for_one_input();
        options.takes_features = true;
        const bool is_whole = !options.limit && !options.dimensions && options.channels.empty();
        if (is_whole && saved::is_saved_index(path)) return describe_index(saved::Snapshot(path));
        const Input input = read_input(path, options);
        table.add({"property", "value"});
        add_counts(input);
        add_points(input.dataset);
        add_lengths(input.dataset);
        add_ranges(input.dataset);
        const Duplicates duplicates = count_duplicates(input.dataset);
        table.add({"duplicates", duplicates.all});
        table.add({"duplicates with another label", duplicates.relabelled});
        std::map<std::string, std::size_t> class_sizes;
        for (const std::string& label : input.dataset.labels()) ++class_sizes[label];
        add_classes(input, class_sizes);
        table.finish();
    }

    /// It checks every byte, but decodes no series, as they might not fit in memory.
    void describe_index(const saved::Snapshot& index) {
        std::size_t points = 0;
        index.for_each_segment(true, [&](const saved::Segment& segment, std::span<const std::uint32_t> positions) {
            for (const std::uint32_t position : positions) points += segment.points().run(position).length;
            return true;
        });
        const auto [features, options] = store::stored_settings(index);
        const Distance distance = Distance::of(options, features.apply(index.outline().dataset).kind());
        table.add({"property", "value"});
        add_counts(index.outline());
        table.add({"points", points});
        table.add({"features", features.text()});
        table.add({"distance", fmt::format("{}, window {}", distance.text(), distance.window.text())});
        table.add({"ids", index.has_ids() ? "yes" : "no"});
        table.add({"next number", index.state().next_number});
        table.add({"removed, but not compacted", index.stored() - index.size()});
        table.add({"segments", index.state().segments.size()});
        table.add({"bytes", index.state().previous.end()});
        add_classes(index.outline(), index.class_sizes());
        table.finish();
    }

    void add_counts(const Input& input) {
        std::string formats;
        for (const std::string& format : input.formats) formats += (formats.empty() ? "" : " + ") + format;
        table.add({"format", input.formats.contains("index") ? "index" : formats});
        table.add({"files", input.files});
        table.add({"kind", kind_of(input)});
        table.add({"series", input.series});
        table.add({"dimensions", input.dataset.dimensions()});
        if (input.features != "raw") table.add({"features", input.features});
        for (std::size_t d = 0; d < input.channels.size(); ++d)
            table.add({fmt::format("channel {}", d), input.channels[d].name});
    }

    void add_points(const Dataset& dataset) {
        table.add({"points", dataset.points()});
        if (dataset.kind() != Dataset::Kind::sketches) return;
        std::size_t strokes = 0;
        for (std::size_t i = 0; i < dataset.size(); ++i) strokes += std::ranges::count(dataset.stroke_starts(i), 1);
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

    void add_classes(const Input& input, const std::map<std::string, std::size_t>& sizes) {
        table.add({"unlabelled", input.unlabelled});
        table.add({"classes", input.classes.size()});
        std::vector<std::string> labels;
        labels.reserve(sizes.size());
        for (const auto& [label, size] : sizes) labels.push_back(label);
        for (const std::string& name : find_classes(labels).names) {
            if (!name.empty()) table.add({"class " + name, sizes.at(name)});
        }
    }
};

}  // namespace

Command info_command() {
    return {"info", "Say what a data file holds: format, counts, classes, lengths, ranges and duplicates",
            declare_job<InfoJob>};
}

}  // namespace sketchwarp::cli
