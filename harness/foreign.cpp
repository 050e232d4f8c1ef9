#include "harness/foreign.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "harness/kinds/bounds.hpp"
#include "harness/kinds/search.hpp"
#include "harness/search_point.hpp"

namespace sketchwarp::harness {
namespace {

class PluginSearch {
public:
    explicit PluginSearch(std::shared_ptr<const Plugin> plugin) : plugin_(std::move(plugin)) {}

    SearchResult operator()(const SearchJob& job, Measurement& measurement) const {
        if (*has_hung_) fail("it was not tried, as it hung at an earlier point");
        const SharedArray<Neighbour> neighbours(job.data.queries.size() * job.k);
        const SharedArray<Account> account(1);
        const Ending ending = run_isolated(*plugin_, job.data, [&] {
            if (job.parameter) *plugin_->parameter = *job.parameter;
            // Its index only checks that the data suit it, which is no part of its time.
            const Index index(job.data.references, job.options, plugin_->kernel());
            SearchResult result;
            account[0].seconds = measurement.time([&] { result = index.search(job.data.queries, job.k); });
            account[0].was_busy = measurement.measures.text("busy") == "true";
            account[0].work = result.work;
            std::ranges::copy(result.neighbours, neighbours.begin());
        });
        *has_hung_ = ending.kind == Ending::Kind::hung;
        if (ending.kind != Ending::Kind::finished) throw Error(ending.cause);

        measurement.measures.merge({{"seconds", account[0].seconds},
                                    {"prepare_seconds", 0},
                                    {"busy", account[0].was_busy ? "true" : "false"}});
        record_stages(account[0].work, measurement);
        if (plugin_->cells != nullptr) measurement.measures.set("cells", account[0].work.cells);
        return {job.k, {neighbours.begin(), neighbours.end()}, account[0].work};
    }

private:
    struct Account {
        double seconds;
        bool was_busy;
        Work work;
    };

    std::shared_ptr<const Plugin> plugin_;
    std::shared_ptr<bool> has_hung_ = std::make_shared<bool>(false);
};

void set_plugin_defaults(const PluginTraits& traits, Point& point) {
    if (traits.measure && !traits.measure->is_dtw() && !point.has("measure"))
        point.set("measure", traits.measure->text());
    if (traits.cost && !point.has("cost")) point.set("cost", name_of(*traits.cost));
    if (traits.steps && !point.has("steps")) point.set("steps", name_of(*traits.steps));
    if (traits.normalised && !point.has("normalised")) point.set("normalised", "true");
    if (traits.sketches && !point.has("workload") && !point.has("references")) point.set("workload", "sketches");
}

}  // namespace

const ForeignKernel* find_foreign(const ForeignKernels& foreign, std::string_view name) {
    const auto found = std::ranges::find(foreign, name, &ForeignKernel::name);
    return found == foreign.end() ? nullptr : &*found;
}

Key key_with_foreign(Key key, const ForeignKernels& foreign) {
    for (const ForeignKernel& kernel : foreign) key.guests.push_back(kernel.name);
    key.choices.insert(key.choices.end(), key.guests.begin(), key.guests.end());
    return key;
}

void measure_foreign(const ForeignKernel& kernel, Measurement& measurement, const std::function<void()>& measure) {
    measurement.measures.merge(kernel.provenance);
    const Row before = measurement.measures;
    try {
        measure();
    } catch (const Error& error) {
        std::string cause = error.what();
        std::ranges::replace_if(
            cause, [](unsigned char letter) { return letter < ' '; }, ' ');
        measurement.measures = before;
        measurement.measures.set("failure", trim(cause));
    }
}

Ending run_isolated(const Plugin& plugin, const DatasetPair& data, const std::function<void()>& body) {
    const double terms = static_cast<double>(longest_in(data.references)) *
                         static_cast<double>(longest_in(data.queries) * data.references.dimensions());
    // A microsecond is several hundred times what plain code takes for a term.
    return plugin.isolation.run(body, 10 + 1e-6 * terms);
}

ForeignKernel foreign_kernel_of(const std::shared_ptr<const Plugin>& plugin) {
    const Library& library = plugin->library;
    return {.name = plugin->name,
            .search = PluginSearch(plugin),
            .code = library.code_checksum,
            .provenance = {{"plugin_checksum", library.source_checksum},
                           {"plugin_compiler", library.compiler},
                           {"plugin_flags", library.flags}},
            .approximate = plugin->traits.approximate,
            .takes_parameter = plugin->parameter != nullptr,
            .time = plugin->kernel().time,
            .plugin = plugin};
}

std::vector<Kind> kinds_with(const ForeignKernels& foreign) {
    Names names;
    for (const ForeignKernel& kernel : foreign) {
        require_new_kernel_name(kernel.name, names);
        names.push_back(kernel.name);
    }
    std::vector<Kind> kinds = built_in_kinds();
    for (Kind kind : {search_kind_with({}, foreign), bounds_kind_with(foreign)}) {
        kind.settle = [foreign, settle = kind.settle](Point& point, Context& context) {
            for (const ForeignKernel& kernel : foreign) {
                if (kernel.plugin) set_plugin_defaults(kernel.plugin->traits, point);
            }
            settle(point, context);
        };
        *std::ranges::find(kinds, kind.name, &Kind::name) = kind;
    }
    return kinds;
}

}  // namespace sketchwarp::harness
