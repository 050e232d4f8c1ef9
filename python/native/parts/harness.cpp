// Plug-ins, their check, and experiments.
#include <nanobind/stl/shared_ptr.h>

#include "core/fail.hpp"
#include "harness/foreign.hpp"
#include "harness/plugins/check.hpp"
#include "harness/run.hpp"
#include "python/native/bindings.hpp"

namespace sketchwarp::python {
namespace {

using harness::ForeignKernel;
using harness::Plugin;

/// Hands each note to a Python function, which must outlive the result.
Notes notes_to(const nb::callable& receiver) {
    return [&receiver](std::string_view note) {
        const nb::gil_scoped_acquire held;
        receiver(to_text(note));
    };
}

std::shared_ptr<const Plugin> load_plugin(const std::filesystem::path& file, const nb::callable& notes) {
    return without_gil([&] { return std::make_shared<const Plugin>(file, notes_to(notes), interruptions()); });
}

nb::list check(const Plugin& plugin, const Options& options, std::uint64_t seed) {
    nb::list rows;
    for (const harness::CheckedCase& one :
         without_gil([&] { return harness::check_plugin(plugin, Distance::of(options), seed); })) {
        rows.append(nb::make_tuple(one.name, one.verdict, one.pairs, one.input, to_text(one.problem), one.hint));
    }
    return rows;
}

/// See `Contender.__call__` in _kernels.py, which must outlive the run.
SearchResult search_in_python(nb::handle contender, const harness::SearchJob& job, harness::Measurement& measurement) {
    const nb::gil_scoped_acquire held;
    const Window window = job.options.window;
    nb::dict settings;
    settings["measure"] = job.options.measure.text();
    settings["cost"] = name_of(*job.options.cost);
    settings["steps"] = name_of(job.options.steps);
    settings["normalised"] = job.options.normalised;
    settings["independent"] = job.options.independent;
    settings["weights"] = job.options.weights.empty() ? nb::none() : nb::cast(job.options.weights);
    settings["slope"] = window.slope() > 0 ? nb::cast(window.slope()) : nb::none();
    settings["threads"] = job.options.threads;
    if (job.parameter) settings["parameter"] = *job.parameter;
    const auto radius_of = [window](std::size_t length) {
        const bool is_band = window != Window() && window.slope() == 0;
        return is_band ? std::optional(window.radius(length, length)) : std::nullopt;
    };
    const auto time = [&](std::string_view column, const nb::callable& body) {
        measurement.measures.set(column, measurement.time([&] { body(); }));
    };
    const nb::object answer = contender(Dataset(job.data.references), Dataset(job.data.queries), job.k, settings,
                                        nb::cpp_function(radius_of), nb::cpp_function(time));
    if (nb::isinstance<nb::str>(answer)) throw Error(nb::cast<std::string>(answer));
    const auto distances = nb::cast<In<double>>(answer[0]);
    const auto indices = nb::cast<In<std::int64_t>>(answer[1]);
    SearchResult result{job.k, {}, {}};
    for (std::size_t i = 0; i < indices.size(); ++i)
        result.neighbours.push_back({distances(i), static_cast<std::size_t>(indices(i))});
    return result;
}

ForeignKernel foreign_kernel_from(const std::string& name, nb::handle thing) {
    if (nb::isinstance<Plugin>(thing)) {
        ForeignKernel kernel = harness::foreign_kernel_of(nb::cast<const Plugin&>(thing).shared_from_this());
        kernel.name = name;
        return kernel;
    }
    const auto checksum = nb::cast<std::string>(thing.attr("checksum"));
    return {
        .name = name,
        .search = [thing](const auto& job, auto& measurement) { return search_in_python(thing, job, measurement); },
        .code = checksum,
        .provenance = {{"plugin_checksum", checksum}, {"plugin_version", nb::cast<std::string>(thing.attr("version"))}},
        .approximate = nb::cast<bool>(thing.attr("approximate")),
        .takes_parameter = nb::cast<bool>(thing.attr("takes_parameter"))};
}

/// Returns each column of results.csv, as texts.
nb::dict run(const Texts& configs, const Texts& overrides, const std::optional<std::filesystem::path>& data,
             const std::filesystem::path& folder, const nb::dict& kernels, const nb::callable& notes) {
    harness::ForeignKernels foreign;
    for (const auto [name, thing] : kernels) foreign.push_back(foreign_kernel_from(nb::cast<std::string>(name), thing));
    const results::RowFile stored = without_gil([&] {
        harness::Run({configs, overrides, data.value_or(""), harness::kinds_with(foreign)})
            .execute(folder, notes_to(notes), interruptions());
        return results::read_rows(folder / "results.csv");
    });
    nb::dict columns;
    for (const std::string& column : stored.columns) {
        nb::list texts;
        for (const results::Row& row : stored.rows) texts.append(to_text(row.text(column)));
        columns[to_text(column)] = texts;
    }
    return columns;
}

}  // namespace

void bind_harness(nb::module_& module) {
    nb::class_<Plugin>(module, "Plugin").def_ro("name", &Plugin::name);
    module.def("load_plugin", load_plugin);
    module.def("check", check);
    module.def("run", run, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg());
}

}  // namespace sketchwarp::python
