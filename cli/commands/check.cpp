#include "harness/plugins/check.hpp"

#include <algorithm>
#include <set>

#include "cli/dtw_options.hpp"
#include "cli/plugin_option.hpp"
#include "cli/table.hpp"
#include "cli/terminal.hpp"
#include "core/fail.hpp"
#include "io/file_roles.hpp"

namespace sketchwarp::cli {
namespace {

struct CheckJob {
    std::filesystem::path file;
    std::shared_ptr<const harness::Plugin> plugin;
    Options options;
    std::uint64_t seed = 1;
    Table table;

    void declare(Arguments& arguments) {
        // Arguments are read in this order, so the options replace the defaults of the traits.
        const auto load = [this](const std::string& path) {
            if (std::filesystem::exists(path)) note_input(path);
            plugin = load_plugin(path);
            file = path;
            plugin->traits.set_defaults(options);
        };
        arguments.add("PLUGIN", load, "A C or C++ file, or a shared object; its traits replace the defaults below")
            .required();
        declare_measure_options(arguments, options);
        arguments.value("--seed", seed, "For other random cases (default: 1)").shown_as("S");
        table.declare(arguments);
    }

    void run() {
        const Distance distance = Distance::of(options);
        const std::vector<harness::CheckedCase> cases = harness::check_plugin(*plugin, distance, seed);
        note(plugin->describe_symbols());
        list(cases);
        explain(cases);

        if (const auto failed = std::ranges::count_if(cases, &harness::CheckedCase::failed); failed > 0)
            fail("{} fails {} of {} cases ({})", plugin->name, failed, cases.size(), describe_measure(options));
        note(fmt::format("{} {} ({}). To time it: sketchwarp run own-kernel --plugin {}{} -o DIR", plugin->name,
                         plugin->traits.approximate ? "runs, and says that it is approximate" : "is right",
                         describe_measure(options), file.string(), settings()));
    }

    /// What a run must be told, as the traits do not say it.
    std::string settings() const {
        Options usual;
        plugin->traits.set_defaults(usual);
        std::string text;
        if (options.measure != usual.measure) text += " --set measure=" + options.measure.text();
        if (options.cost != usual.cost) text += fmt::format(" --set cost={}", name_of(Distance::of(options).cost));
        if (options.steps != usual.steps) text += fmt::format(" --set steps={}", name_of(options.steps));
        return options.normalised == usual.normalised ? text : text + " --set normalised=true";
    }

    void list(const std::vector<harness::CheckedCase>& cases) {
        const std::size_t columns = table.is_csv() ? 6 : 3;
        const auto add = [&](const std::vector<Cell>& row) { table.add({row.begin(), row.begin() + columns}); };
        add({"case", "verdict", "pairs", "input", "problem", "hint"});
        for (const harness::CheckedCase& one : cases)
            add({one.name, one.verdict, one.pairs, one.input, one.problem, one.hint});
        table.finish();
        finish_output();
    }

    /// One mistake often fails many cases, so only the first with each hint is shown.
    static void explain(const std::vector<harness::CheckedCase>& cases) {
        std::set<std::string> hints;
        for (const harness::CheckedCase& one : cases) {
            if (!one.failed() || (one.hint.empty() && !hints.empty()) || !hints.insert(one.hint).second) continue;
            note("");
            note(fmt::format("In the case '{}', {}.", one.name, one.problem));
            note(fmt::format("  Input: {}", one.input));
            if (!one.hint.empty()) note(fmt::format("  Hint: {}.", one.hint));
        }
    }
};

}  // namespace

Command check_command() { return {"check", "Test a plug-in against the naive kernel", declare_job<CheckJob>}; }

}  // namespace sketchwarp::cli
