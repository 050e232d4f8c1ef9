// Data sets, their readers, DTW, search and the vote.
#include "core/fail.hpp"
#include "core/finite.hpp"
#include "harness/plugins/plugin.hpp"
#include "python/native/bindings.hpp"
#include "sketchwarp/dtw.hpp"
#include "sketchwarp/features.hpp"
#include "sketchwarp/generate.hpp"
#include "sketchwarp/vote.hpp"

namespace sketchwarp::python {
namespace {

using Name = std::optional<std::string_view>;

/// A view of an array. The buffer protocol is several times quicker to enter than nb::ndarray, which matters to a call
/// of a microsecond and to a long list.
class SeriesView {
public:
    explicit SeriesView(nb::handle array) {
        if (PyObject_GetBuffer(array.ptr(), &buffer_, PyBUF_RECORDS_RO) != 0) PyErr_Clear();
    }
    SeriesView(const SeriesView&) = delete;
    SeriesView& operator=(const SeriesView&) = delete;
    ~SeriesView() { PyBuffer_Release(&buffer_); }

    /// Whether it is of aligned float64, in C order, with one or two axes.
    bool is_plain() const {
        return buffer_.obj != nullptr && (buffer_.ndim == 1 || buffer_.ndim == 2) &&
               std::string_view(buffer_.format) == "d" && PyBuffer_IsContiguous(&buffer_, 'C') != 0;
    }

    Series get() const {
        if (!is_plain()) fail("a series is not a plain array of float64");
        return {{static_cast<const double*>(buffer_.buf), buffer_.len / sizeof(double)},
                buffer_.ndim == 2 ? static_cast<std::size_t>(buffer_.shape[1]) : 1};
    }

private:
    Py_buffer buffer_{};
};

/// For sketches, a flag for each point of all the series.
using StrokeStarts = std::optional<In<std::uint8_t>>;

Dataset::Kind kind_of(const StrokeStarts& flags) { return flags ? Dataset::Kind::sketches : Dataset::Kind::series; }

void append(Dataset& data, Series series, const StrokeStarts& flags) {
    if (!flags) return data.add(without_padding(series.values, series.dimensions));
    if (data.points() + series.length() > flags->size()) fail("sketch {} has too few stroke flags", data.size());
    data.add(series.values, {}, span_of(*flags).subspan(data.points(), series.length()));
}

Dataset make_dataset(const In<double, 2>& points, const In<std::int64_t>& lengths, const StrokeStarts& flags) {
    const std::size_t dimensions = points.shape(1);
    Dataset data(dimensions, kind_of(flags));
    const nb::gil_scoped_release released;
    data.reserve(lengths.size(), points.shape(0));
    for (std::size_t start = 0; const std::size_t length : span_of(lengths)) {
        if (length > points.shape(0) - start) fail("series {} reaches past the last point", data.size());
        append(data, {span_of(points).subspan(start * dimensions, length * dimensions), dimensions}, flags);
        start += length;
    }
    return data;
}

/// Nothing if an array is not plain.
std::optional<Dataset> gather(const nb::list& arrays, const StrokeStarts& flags) {
    Dataset data;
    for (const nb::handle array : arrays) {
        const SeriesView view(array);
        if (!view.is_plain()) return std::nullopt;
        const Series series = view.get();
        if (data.empty()) data = Dataset(series.dimensions, kind_of(flags));
        if (series.dimensions != data.dimensions()) {
            fail("series {} has {} dimensions, but series 0 has {}; the axes of a series are (length, dimensions)",
                 data.size(), series.dimensions, data.dimensions());
        }
        append(data, series, flags);
    }
    return data;
}

auto points_of(const Dataset& data) {
    return nb::ndarray<nb::numpy, const double>(data.values().data(), {data.points(), data.dimensions()});
}

nb::object lengths_of(const Dataset& data) {
    std::vector<std::int64_t> lengths(data.size());
    for (std::size_t i = 0; i < data.size(); ++i) lengths[i] = data.length(i);
    return to_numpy(std::move(lengths));
}

nb::object stroke_starts_of(const Dataset& data) {
    std::vector<std::uint8_t> flags;
    for (std::size_t i = 0; i < data.size(); ++i)
        flags.insert(flags.end(), data.stroke_starts(i).begin(), data.stroke_starts(i).end());
    return to_numpy(std::move(flags));
}

/// A pair of arrays does not say whether it is of sketches, as a Dataset does, so the caller says it here.
void make_options(Options* place, Name measure, Name cost, std::string_view window, Name steps,
                  std::optional<bool> normalised, bool independent, std::vector<double> weights, std::string kernel,
                  Name isa, std::size_t threads, bool of_sketches, const harness::Plugin* plugin) {
    Options options{.window = Window::parse(window),
                    .kernel = std::move(kernel),
                    .isa = isa ? std::optional(parse_isa(*isa)) : std::nullopt,
                    .threads = threads,
                    .independent = independent,
                    .weights = std::move(weights)};
    if (plugin != nullptr) plugin->use_in(options);
    if (measure) options.measure = ElasticMeasure::parse(*measure);
    if (cost) options.cost = parse_cost(*cost);
    if (steps) options.steps = parse_steps(*steps);
    if (normalised) options.normalised = *normalised;
    if (of_sketches) options.cost = Distance::of(options, Dataset::Kind::sketches).cost;
    new (place) Options(std::move(options));
}

double distance(nb::handle a, nb::handle b, const Options& options, double cutoff) {
    const SeriesView first_view(a);
    const SeriesView second_view(b);
    const Series first = first_view.get();
    const Series second = second_view.get();
    // Winning the GIL back from a busy thread would take far longer than a small pair does.
    constexpr std::size_t most_products_under_gil = 40'000;
    if (first.values.size() * second.values.size() <= most_products_under_gil)
        return dtw(first, second, options, cutoff);
    return without_gil([&] { return dtw(first, second, options, cutoff, interruptions()); });
}

nb::tuple path(nb::handle a, nb::handle b, const Options& options) {
    const SeriesView first(a);
    const SeriesView second(b);
    const auto steps = without_gil([&] { return warping_path(first.get(), second.get(), options, interruptions()); });
    std::vector<std::int64_t> pairs;
    pairs.reserve(2 * steps.size());
    for (const PathStep& step : steps) {
        pairs.push_back(step.i);
        pairs.push_back(step.j);
    }
    return nb::make_tuple(to_numpy(std::move(pairs)), column<double>(steps, &PathStep::cost),
                          column<std::uint8_t>(steps, &PathStep::matched));
}

void fill_matrix(const Dataset& a, const Dataset& b, const Options& options,
                 const nb::ndarray<double, nb::c_contig, nb::device::cpu>& matrix) {
    if (matrix.size() != a.size() * b.size()) fail("the matrix has the wrong size");
    const nb::gil_scoped_release released;
    const RowSink sink = [next = matrix.data()](std::span<const double> rows) mutable {
        next = std::ranges::copy(rows, next).out;
    };
    &a == &b ? distance_matrix(a, options, sink, interruptions())
             : distance_matrix(a, b, options, sink, interruptions());
}

nb::tuple neighbours_of(const SearchResult& result) {
    return nb::make_tuple(column<double>(result.neighbours, &Neighbour::distance),
                          column<std::int64_t>(result.neighbours, &Neighbour::index));
}

/// A row of shares for each query. `class_of` gives each reference a number below `class_count`.
nb::object shares_of(const SearchResult& result, const In<std::size_t>& class_of, std::size_t class_count,
                     std::string_view vote_name) {
    const Classes classes{std::vector<std::string>(class_count), vector_of(class_of)};
    const Vote vote = parse_vote(vote_name);
    std::vector<double> shares;
    for (std::size_t query = 0; query * result.k < result.neighbours.size(); ++query) {
        const std::vector<double> row = vote_shares(result.sums_of(query), classes, vote);
        shares.insert(shares.end(), row.begin(), row.end());
    }
    return to_numpy(std::move(shares));
}

/// The winning class of each query, from the same arguments. A tie goes to the lowest number.
nb::object winners_of(const SearchResult& result, const In<std::size_t>& class_of, std::size_t class_count,
                      std::string_view vote_name) {
    const Classes classes{std::vector<std::string>(class_count), vector_of(class_of)};
    const Vote vote = parse_vote(vote_name);
    std::vector<std::int64_t> winners;
    for (std::size_t query = 0; query * result.k < result.neighbours.size(); ++query)
        winners.push_back(winner(result.sums_of(query), classes, vote));
    return to_numpy(std::move(winners));
}

void bind_data(nb::module_& module) {
    const auto released = nb::call_guard<nb::gil_scoped_release>();
    nb::class_<Dataset>(module, "Dataset")
        .def("__len__", &Dataset::size)
        .def("dimensions", &Dataset::dimensions)
        .def("are_sketches", [](const Dataset& data) { return data.kind() == Dataset::Kind::sketches; })
        .def("points", points_of, nb::rv_policy::reference_internal)
        .def("lengths", lengths_of)
        .def("select",
             [](const Dataset& data, const In<std::size_t>& indices) { return data.select(span_of(indices)); })
        .def("stroke_starts", stroke_starts_of)
        .def("labels", [](const Dataset& data) { return to_texts(data.labels()); });
    module.def("make_dataset", make_dataset, nb::arg(), nb::arg(), nb::arg().none());
    module.def("gather", gather, nb::arg(), nb::arg().none());
    module.def("generate", generate_sketches, released);
    nb::class_<Features>(module, "Features")
        .def("__init__", [](Features* place, std::string_view text) { new (place) Features(Features::parse(text)); })
        .def("is_raw", &Features::is_raw)
        .def("apply", &Features::apply, released);
}

void bind_search(nb::module_& module) {
    const auto released = nb::call_guard<nb::gil_scoped_release>();
    nb::class_<SearchResult>(module, "SearchResult")
        .def("neighbours", neighbours_of)
        .def("shares", shares_of)
        .def("winners", winners_of);
    nb::class_<Index>(module, "Index")
        .def(
            "__init__",
            [](Index* place, const Dataset& references, const Options& options) {
                without_gil([&] { new (place) Index(references, options); });
            },
            nb::keep_alive<1, 2>())
        .def("measure", [](const Index& index) { return index.options().measure.text(); })
        .def("cost", [](const Index& index) { return name_of(index.options().cost); })
        .def(
            "search",
            [](const Index& index, const Dataset& queries, std::size_t k) {
                // An empty list has no dimensions of its own.
                const Dataset none(index.references().dimensions());
                return index.search(queries.empty() ? none : queries, k, interruptions());
            },
            released);
    module.def("label_ranks", [](const std::vector<std::string>& names) { return find_classes(names).of; });
}

}  // namespace

void bind_series(nb::module_& module) {
    bind_data(module);
    nb::class_<Options>(module, "Options")
        .def("__init__", make_options, nb::arg().none(), nb::arg().none(), nb::arg(), nb::arg().none(),
             nb::arg().none(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
             nb::arg().none());
    module.def("dtw", distance);
    module.def("path", path);
    module.def("fill_matrix", fill_matrix, nb::arg(), nb::arg(), nb::arg(), nb::arg().noconvert());
    bind_search(module);
}

}  // namespace sketchwarp::python
