// The saved index.
#include <nanobind/stl/pair.h>

#include "core/finite.hpp"
#include "io/series/reconcile.hpp"
#include "python/native/bindings.hpp"
#include "store/settings.hpp"

namespace sketchwarp::python {
namespace {

using Path = std::filesystem::path;

void save_series(const Path& path, const Dataset& series, const SeriesNames& names, const Features& features,
                 const Options& options, bool overwrite) {
    save_index(path, series, {features, options}, names, overwrite);
}

/// Returns the first of their numbers, and the notes.
std::pair<std::size_t, Texts> add_series(const SavedIndex& index, const Dataset& series, const SeriesNames& names) {
    Texts notes;
    const IndexChange change = add_to_index(index.file(), series, names, [&](auto note) { notes.emplace_back(note); });
    return {change.first_added, std::move(notes)};
}

/// Holds the scale of the queries to that of the index, as the program does, and returns the notes.
Texts check_scales(const SavedIndex& index, const Dataset& queries, bool are_raw) {
    if (queries.empty() || queries.kind() != Dataset::Kind::sketches) return {};
    Input given;
    given.name = "the data set";
    given.raw_drawings = are_raw;
    if (!are_raw)
        (all_between_zero_and(queries.values(), 255) ? given.simplified_drawings : given.unscaled_drawings) = true;
    Texts notes;
    if (!index.settings().features.normalises())
        check_positions(index.outline(), given, [&](auto note) { notes.emplace_back(note); });
    return notes;
}

/// The series with these numbers, and what a table said of them, as a reader gives them.
nb::tuple selected_parts(const SavedIndex& index, const In<std::size_t>& numbers) {
    const Input& outline = index.outline();
    Texts channels;
    for (const Channel& channel : outline.channels) channels.push_back(channel.name);
    return nb::make_tuple(index.select(span_of(numbers)), to_texts(index.ids(span_of(numbers))), to_texts(channels),
                          to_texts(outline.columns), has_course_numbers(outline), outline.features,
                          is_all_raw(outline));
}

Distance distance_in_use(const SavedIndex& index) {
    const auto& [features, options] = index.settings();
    return Distance::of(options, features.apply(index.outline().dataset).kind());
}

}  // namespace

void bind_saved(nb::module_& module) {
    const auto released = nb::call_guard<nb::gil_scoped_release>();
    nb::class_<SeriesNames>(module, "SeriesNames").def(nb::init<Texts, Texts, Texts, Texts, bool, bool>());
    module.def("save_index", save_series, released);
    module.def("add_to_index", add_series, released);
    module.def("remove_from_index", [](const SavedIndex& index, const In<std::size_t>& numbers) {
        without_gil([&] { return remove_from_index(index.file(), span_of(numbers)); });
    });
    module.def(
        "compact_index", [](const SavedIndex& index) { compact_index(index.file(), interruptions()); }, released);
    module.def(
        "open_index", [](const Path& path) { return SavedIndex::open(path); }, released);
    nb::class_<SavedIndex>(module, "SavedIndex")
        .def(
            "reopened", [](const SavedIndex& index) { return SavedIndex::open(index.file()); }, released)
        .def("check_scales", check_scales)
        .def("__len__", &SavedIndex::size)
        .def("settings", [](const SavedIndex& index) { return store::texts_of(index.settings()); })
        .def("with_settings",
             [](const SavedIndex& index, const Features& features, const Options& options) {
                 return index.with({features, options});
             })
        .def("measure", [](const SavedIndex& index) { return index.settings().options.measure.text(); })
        .def("cost", [](const SavedIndex& index) { return name_of(distance_in_use(index).cost); })
        .def("numbers", [](const SavedIndex& index,
                           std::size_t most) { return column<std::int64_t>(index.numbers(most), std::identity()); })
        .def("select", selected_parts)
        .def(
            "search",
            [](const SavedIndex& index, const Dataset& queries, std::size_t k) {
                return index.search(queries, k, interruptions());
            },
            released);
}

}  // namespace sketchwarp::python
