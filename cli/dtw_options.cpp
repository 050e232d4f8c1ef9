#include "cli/dtw_options.hpp"

#include "cli/plugin_option.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "sketchwarp/kernel.hpp"

namespace sketchwarp::cli {
namespace {

std::string measures_help() {
    std::string help = "One of";
    for (const std::string_view name : ElasticMeasure::names())
        help += fmt::format(" {},", ElasticMeasure::usage(name));
    return help + " where a number may be changed or left out (default: dtw)";
}

}  // namespace

void declare_measure_options(Arguments& arguments, Options& options, const Arguments::Reader& read_measure) {
    const Arguments::Reader parse_measure = [&](const std::string& text) {
        options.measure = ElasticMeasure::parse(text);
    };
    arguments.add("--measure", read_measure ? read_measure : parse_measure, measures_help()).shown_as("NAME[:P]");
    arguments
        .add(
            "--cost", [&](const std::string& name) { options.cost = parse_cost(name); },
            "mean-abs, squared or euclidean (default: the measure's own; dtw's is squared, but mean-abs for sketches)")
        .shown_as("NAME");
    arguments
        .add(
            "--steps", [&](const std::string& name) { options.steps = parse_steps(name); },
            "For dtw: symmetric1 (the default), symmetric2, asymmetric, symmetricP05, symmetricP1 or symmetricP2")
        .shown_as("NAME");
    arguments.flag("--normalised", options.normalised,
                   "Divide the distance by m + n, or for the steps asymmetric by m");
}

void declare_distance_options(Arguments& arguments, Options& options, const Arguments::Reader& read_measure) {
    declare_measure_options(arguments, options, read_measure);
    arguments
        .add(
            "--window", [&](const std::string& text) { options.window = Window::parse(text); },
            "The band's radius, in points or as a share of the longer series, or itakura[:SLOPE] (default: none; in "
            "find, 10%)")
        .shown_as("R|P%");
    arguments.flag("--independent", options.independent, "Align each channel alone, and add up their distances");
    // These replace any weights of a saved index.
    const auto read_weight = [&options, given = std::vector<double>()](const std::string& text) mutable {
        given.push_back(number_argument(text));
        options.weights = given;
    };
    arguments.add_many("--weights", read_weight, "A factor for each channel's term in the cost")
        .comma_separated()
        .shown_as("A,B,...");
}

void declare_dtw_options(Arguments& arguments, Options& options, const Arguments::Reader& read_measure) {
    const auto add = [&](const char* name, const char* placeholder, const Arguments::Reader& read, const char* help) {
        arguments.add(name, read, help).shown_as(placeholder);
    };
    const auto plugins = std::make_shared<harness::Plugins>();
    const auto use = [&options](const harness::Plugin& plugin) {
        plugin.use_in(options);
        blame_crashes_on(plugin);
    };
    declare_plugins(arguments, "Use your own kernel: a C or C++ file, or a shared object", [=](const auto& plugin) {
        plugins->push_back(plugin);
        use(*plugin);
    });
    const auto read_kernel = [=, &options](const std::string& name) {
        std::vector<std::string_view> names;
        for (const auto& plugin : *plugins) names.push_back(plugin->name);
        for (const Kernel* kernel : kernels()) names.push_back(kernel->name);
        const std::size_t position = find_name("kernel", name, names);
        if (position < plugins->size()) return use(*(*plugins)[position]);
        options.kernel = names[position];
        options.own_kernel.reset();
    };
    add("--kernel", "NAME", read_kernel,
        "A name from `sketchwarp kernels`; all give the same result (default: the plug-in, or else auto)");
    declare_distance_options(arguments, options, read_measure);
    add(
        "--isa", "NAME", [&](const std::string& name) { options.isa = choose_isa(parse_isa(name)); },
        "scalar, sse4.2, avx2, avx512 or neon (default: the widest here)");
    arguments.value("--threads", options.threads, "How many threads (default: one a core)").shown_as("N");
}

std::string describe_measure(const Options& options) { return Distance::of(options).text(); }

std::string describe(const Options& options) {
    if (options.own_kernel) {
        return fmt::format("{}, window {}, kernel {}, {} plug-in", describe_measure(options), options.window.text(),
                           options.kernel, options.own_kernel->approximate ? "an approximate" : "a");
    }
    const Isa isa = find_kernel(options.kernel).vectorised ? choose_isa(options.isa) : Isa::scalar;
    const std::size_t threads = choose_threads(options.threads);
    return fmt::format("{}, window {}, kernel {}, {}, {} thread{}", describe_measure(options), options.window.text(),
                       options.kernel, name_of(isa), threads, threads == 1 ? "" : "s");
}

Dataset select_series(const Dataset& data, std::size_t index, const std::filesystem::path& file) {
    if (index >= data.size())
        fail<UsageError>("{} has no series {}: its indices run from 0 to {}", file.string(), index, data.size() - 1);
    return data.select({&index, 1});
}

}  // namespace sketchwarp::cli
