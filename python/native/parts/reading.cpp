// The readers of files and data frames, and the rules for labels.
#include <nanobind/stl/tuple.h>

#include "core/fail.hpp"
#include "io/series/pairing.hpp"
#include "io/series/reconcile.hpp"
#include "python/native/sources.hpp"
#include "sketchwarp/features.hpp"
#include "sketchwarp/labels.hpp"

namespace sketchwarp::python {

DataSource source_of(nb::handle source) {
    using ColumnParts =
        std::tuple<std::string, std::optional<In<double>>, std::optional<In<std::int64_t>>, Texts, bool>;
    using FrameParts = std::tuple<std::string, std::size_t, std::vector<ColumnParts>, std::size_t, bool>;
    if (!nb::isinstance<nb::list>(source)) return nb::cast<std::filesystem::path>(source);
    std::vector<Frame> frames;
    for (auto& [name, rows, columns, index_levels, is_like_array] : nb::cast<std::vector<FrameParts>>(source, false)) {
        Frame& frame = frames.emplace_back(Frame{name, rows, {}, index_levels, is_like_array});
        for (auto& [title, reals, integers, texts, holds_dates] : columns) {
            FrameColumn column{.name = title, .texts = std::move(texts), .holds_dates = holds_dates};
            if (reals) column.reals = span_of(*reals);
            if (integers) column.integers = span_of(*integers);
            if (column.reals.size() + column.integers.size() != rows) fail("{}: its columns differ in length", name);
            frame.columns.push_back(std::move(column));
        }
    }
    return frames;
}

nb::tuple parts_of(Input input) {
    Texts channels;
    for (const Channel& channel : input.channels) channels.push_back(channel.name);
    const bool is_of_course = has_course_numbers(input);
    const bool is_raw = is_all_raw(input);
    return nb::make_tuple(std::move(input.dataset), to_texts(input.ids), to_texts(channels), to_texts(input.columns),
                          is_of_course, to_texts(Texts{input.features})[0], is_raw);
}

ReadOptions noting_into(Texts& notes, ReadOptions options) {
    options.notes = [&notes](std::string_view note) { notes.emplace_back(note); };
    return options;
}

Input input_of(std::string name, Dataset data, const Texts& channels) {
    Input input;
    input.name = std::move(name);
    input.dataset = std::move(data);
    for (const std::string& channel : channels) input.channels.push_back({channel});
    return input;
}

namespace {

nb::tuple read_one(nb::handle source, ReadOptions options) {
    options.takes_features = true;
    Texts notes;
    Input input = without_gil([&, from = source_of(source)] { return read_source(from, noting_into(notes, options)); });
    return nb::make_tuple(parts_of(std::move(input)), to_texts(notes));
}

/// Without features, the options are those of each input, and labels are not compared.
nb::tuple read_two(nb::handle references, nb::handle queries, const ReadOptions& given,
                   std::optional<std::string_view> features) {
    Texts notes;
    ReadOptions options = noting_into(notes, given);
    options.takes_features = true;
    const std::array sources{source_of(references), source_of(queries)};
    const auto path_of = [](const DataSource& source) {
        return std::holds_alternative<std::filesystem::path>(source) ? std::get<0>(source) : "";
    };
    const auto both =
        features ? share_options(options, path_of(sources[0]), path_of(sources[1])) : std::array{options, options};
    const Comparison comparison{features && !Features::parse(*features).normalises(), features.has_value()};
    auto inputs = without_gil([&] { return read_sources(sources[0], sources[1], both, comparison); });
    return nb::make_tuple(parts_of(std::move(inputs[0])), parts_of(std::move(inputs[1])), to_texts(notes));
}

nb::tuple read_like(nb::handle source, const ReadOptions& options, std::size_t dimensions, const Texts& channels,
                    Texts point_names) {
    Texts notes;
    Input references = input_of("the references' table", Dataset(dimensions), channels);
    references.columns = std::move(point_names);
    Input input = without_gil(
        [&, from = source_of(source)] { return read_queries(from, noting_into(notes, options), references); });
    return nb::make_tuple(parts_of(std::move(input)), to_texts(notes));
}

nb::tuple in_order_of(const Dataset& data, const Texts& channels, const Texts& model) {
    if (channels.size() != data.dimensions()) fail("{} names for {} dimensions", channels.size(), data.dimensions());
    Texts notes;
    Input references = input_of("the references' table", Dataset(model.size()), model);
    Input queries = input_of("the queries' table", data, channels);
    pair_channels(references, queries, noting_into(notes, {}).notes);
    return nb::make_tuple(std::move(queries.dataset), to_texts(notes));
}

void set_option(ReadOptions& options, std::string_view name, std::string_view value) {
    const auto option = std::ranges::find(read_options(), name, &ReadOption::name);
    if (option == read_options().end()) fail<UsageError>("there is no option {}", name);
    option->set(options, value);
}

nb::list canonical_labels(Texts labels) {
    for (std::string& label : labels) label = canonical_label(label);
    return to_texts(labels);
}

/// Both lists, with one label for each class.
nb::tuple matched_labels(Texts first, bool first_is_course, Texts second, bool second_is_course) {
    const LabelMatch match = match_labels({std::set(first.begin(), first.end()), first_is_course},
                                          {std::set(second.begin(), second.end()), second_is_course});
    if (match.is_impossible) {
        fail("numbered classes cannot be matched with named ones, as '{}' with '{}'", first[0], second[0]);
    }
    for (std::string& label : first) label = renamed(label, match.first);
    for (std::string& label : second) label = renamed(label, match.second);
    return nb::make_tuple(to_texts(first), to_texts(second));
}

}  // namespace

void bind_reading(nb::module_& module) {
    const auto any = nb::arg();
    const auto optional = nb::arg().none();
    const auto make = [](ReadOptions* place, std::optional<std::size_t> limit, std::optional<std::size_t> dimensions,
                         bool label_column_is_fallback) {
        new (place)
            ReadOptions{.limit = limit, .dimensions = dimensions, .label_column_is_fallback = label_column_is_fallback};
    };
    nb::class_<ReadOptions>(module, "ReadOptions")
        .def("__init__", make, optional, optional, any)
        .def("set", set_option);
    module.def("read", read_one);
    module.def("read_pair", read_two, any, any, any, optional);
    module.def("read_queries", read_like);
    module.def("pair_channels", in_order_of);
    module.def("channels_come_first", [](std::string_view axes) { return parse_axes(axes) == Axes::channels_points; });
    module.def("canonical_labels", canonical_labels);
    module.def("match_labels", matched_labels);
}

}  // namespace sketchwarp::python
