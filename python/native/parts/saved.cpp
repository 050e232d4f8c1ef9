// The saved index.
#include "io/series/reconcile.hpp"
#include "python/native/bindings.hpp"
#include "store/settings.hpp"

namespace sketchwarp::python {
namespace {

using Path = std::filesystem::path;

void save_series(const Path& path, const Dataset& series, const SeriesNames& names, const Features& features,
                 const Options& options) {
    save_index(path, series, {features, options}, names);
}

/// The series with these numbers, and what a table said of them, as a reader gives them.
nb::tuple selected_parts(const SavedIndex& index, const In<std::size_t>& numbers) {
    const Input& outline = index.outline();
    Texts channels;
    for (const Channel& channel : outline.channels) channels.push_back(channel.name);
    return nb::make_tuple(index.select(span_of(numbers)), to_texts(index.ids(span_of(numbers))), to_texts(channels),
                          to_texts(outline.columns), has_course_numbers(outline), outline.features);
}

Distance distance_in_use(const SavedIndex& index) {
    const auto& [features, options] = index.settings();
    return Distance::of(options, features.apply(index.outline().dataset).kind());
}

}  // namespace

void bind_saved(nb::module_& module) {
    const auto released = nb::call_guard<nb::gil_scoped_release>();
    nb::class_<SeriesNames>(module, "SeriesNames").def(nb::init<Texts, Texts, Texts, Texts, bool>());
    module.def("save_index", save_series, released);
    module.def(
        "add_to_index",
        [](const Path& path, const Dataset& series, const SeriesNames& names) {
            return add_to_index(path, series, names).first_added;
        },
        released);
    module.def("remove_from_index", [](const Path& path, const In<std::size_t>& numbers) {
        without_gil([&] { return remove_from_index(path, span_of(numbers)); });
    });
    module.def(
        "compact_index", [](const Path& path) { compact_index(path, interruptions()); }, released);
    module.def("open_index", SavedIndex::open, released);
    nb::class_<SavedIndex>(module, "SavedIndex")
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
