#include "harness/plugins/check.hpp"

#include <algorithm>
#include <set>

#include "cli/dtw_options.hpp"
#include "cli/plugin_option.hpp"
#include "cli/table.hpp"
#include "cli/terminal.hpp"
#include "core/fail.hpp"

namespace sketchwarp::cli {
namespace {

struct CheckJob {
    std::filesystem::path file;
    std::optional<ElasticMeasure> measure;
    std::optional<Cost> cost;
    std::uint64_t seed = 1;
    Table table;

    void declare(Arguments& arguments) {
        arguments.value("PLUGIN", file, "A C or C++ file, or a shared object").required();
        arguments
            .add(
                "--measure", [this](const std::string& text) { measure = ElasticMeasure::parse(text); },
                "The measure that it is meant to compute (default: that of its traits, or else dtw)")
            .shown_as("NAME[:P]");
        arguments
            .add(
                "--cost", [this](const std::string& name) { cost = parse_cost(name); },
                "mean-abs, squared or euclidean (default: that of its traits, or else squared)")
            .shown_as("NAME");
        arguments.value("--seed", seed, "For other random cases (default: 1)").shown_as("S");
        table.declare(arguments);
    }

    void run() {
        const auto plugin = load_plugin(file);
        Options options;
        plugin->traits.set_defaults(options);
        if (measure) options.measure = *measure;
        if (cost) options.cost = cost;
        const Distance distance = Distance::of(options);
        options.cost = distance.cost;
        const std::vector<harness::CheckedCase> cases = harness::check_plugin(*plugin, distance, seed);
        list(cases);
        explain(cases);

        if (const auto failed = std::ranges::count_if(cases, &harness::CheckedCase::failed); failed > 0)
            fail("{} fails {} of {} cases ({})", plugin->name, failed, cases.size(), describe_measure(options));
        note(fmt::format("{} {} ({}). To time it: sketchwarp run own-kernel --plugin {}{}{} -o DIR", plugin->name,
                         plugin->traits.approximate ? "runs, and says that it is approximate" : "is right",
                         describe_measure(options), file.string(), measure ? " --set measure=" + measure->text() : "",
                         cost ? fmt::format(" --set cost={}", name_of(*cost)) : ""));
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
