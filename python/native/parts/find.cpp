// The search for patterns within recordings.
#include <utility>

#include "core/fail.hpp"
#include "harness/finding.hpp"
#include "python/native/bindings.hpp"
#include "python/native/sources.hpp"

namespace sketchwarp::python {
namespace {

void make_find_options(FindOptions* place, std::optional<std::size_t> k, std::optional<double> cutoff,
                       std::string_view length, std::optional<std::string_view> features, bool has_window,
                       const Options& distance) {
    FindOptions options{.k = k, .cutoff = cutoff, .length = harness::parse_match_length(length), .distance = distance};
    if (features) harness::set_find_features(options, *features);
    if (has_window) options.window = std::exchange(options.distance.window, {});
    new (place) FindOptions(std::move(options));
}

/// Five whole numbers and three others for each match, and the number of gaps.
nb::tuple columns_of(const FindResult& result) {
    std::vector<std::int64_t> places;
    std::vector<double> numbers;
    for (std::int64_t query = 0; const auto& matches : result.matches) {
        for (std::int64_t rank = 1; const auto& match : matches) {
            places.insert(places.end(), {query, rank++, static_cast<std::int64_t>(match.series),
                                         static_cast<std::int64_t>(match.start), static_cast<std::int64_t>(match.end)});
            numbers.insert(numbers.end(), {match.distance, match.first_time, match.last_time});
        }
        ++query;
    }
    return nb::make_tuple(to_numpy(std::move(places)), to_numpy(std::move(numbers)), result.gaps);
}

nb::tuple find_in_arrays(const nb::list& recordings, const Dataset& patterns, const FindOptions& options) {
    const Progress progress = interruptions();
    Finder finder(patterns, options);
    for (std::size_t series = 0; series < recordings.size(); ++series) {
        const auto points = nb::cast<In<double, 2>>(recordings[series], false);
        if (points.shape(1) != patterns.dimensions()) {
            fail(
                "recording {} has {} dimensions, and the patterns have {}; the axes of a series are (length, "
                "dimensions)",
                series, points.shape(1), patterns.dimensions());
        }
        const nb::gil_scoped_release released;
        if (series > 0) finder.end_recording(progress);
        finder.add(span_of(points), {}, progress);
    }
    return columns_of(without_gil([&] { return std::move(finder).finish(progress); }));
}

nb::tuple find_in_source(nb::handle source, const ReadOptions& reading, const Dataset& patterns, const Texts& channels,
                         const std::vector<bool>& vary, const FindOptions& options) {
    Texts notes;
    Input input = input_of("the pattern", patterns, channels);
    for (std::size_t i = 0; i < input.channels.size(); ++i) input.channels[i].varies = vary.at(i);
    const harness::Found found = without_gil([&, from = source_of(source)] {
        return harness::find_in_source(from, noting_into(notes, reading), input, options, interruptions());
    });
    Texts ids;
    std::vector<std::uint8_t> times;
    for (const Recording& recording : found.recordings) {
        ids.push_back(recording.id);
        times.push_back(static_cast<std::uint8_t>(recording.times));
    }
    return nb::make_tuple(columns_of(found.result), to_texts(ids), to_numpy(std::move(times)), to_texts(notes));
}

nb::tuple patterns_from(nb::handle source, const ReadOptions& options) {
    Texts notes;
    Input input =
        without_gil([&, from = source_of(source)] { return read_pattern_source(from, noting_into(notes, options)); });
    return nb::make_tuple(parts_of(std::move(input)), to_texts(notes));
}

}  // namespace

void bind_find(nb::module_& module) {
    const auto any = nb::arg();
    const auto optional = nb::arg().none();
    nb::class_<FindOptions>(module, "FindOptions")
        .def("__init__", make_find_options, optional, optional, any, optional, any, any);
    module.def("find_in_arrays", find_in_arrays);
    module.def("find_in_source", find_in_source);
    module.def("read_patterns", patterns_from);
}

}  // namespace sketchwarp::python
